// Adopting the promise is a job of its own context's queue, which runs only after a script there.
const vm = require('vm');

const context = vm.createContext({}, { microtaskMode: 'afterEvaluate' });
(async () => {
  await vm.runInContext('Promise.resolve()', context);
  console.log('resumed');
})();
setImmediate(() => {
  console.log('drains');
  vm.runInContext('', context);
});
