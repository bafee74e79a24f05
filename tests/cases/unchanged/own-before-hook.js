// The inspector's messages are callbacks of Node 18's, which these hooks would hear of.
let calls = 0;
require('async_hooks').createHook({ before() { calls++; } }).enable();
for (let i = 0; i < 1000; i++) require('os');
console.log(calls);
