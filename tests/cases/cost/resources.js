// Makes 500,000 resources of its own, whose type is in capitals as Node's are.
const { AsyncResource } = require('async_hooks');

let rounds = 0;
(function round() {
  for (let i = 0; i < 5000; i++) new AsyncResource('JOB').emitDestroy();
  if (++rounds < 100) setImmediate(round);
})();
