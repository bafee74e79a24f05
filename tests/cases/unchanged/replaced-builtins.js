// Lists the calls of methods and getters that a program can replace. Two are left out, which Node's
// own async_hooks calls around a callback.
const { writeSync } = require('fs');
const { apply, defineProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
const RealProxy = Proxy;
const { stringify } = JSON;
const timer = setTimeout(() => {}, 1e6);
const immediate = setImmediate(() => {});
const iterator = getPrototypeOf([][Symbol.iterator]());
const owners = [Array, Array.prototype, iterator, Object, Object.prototype, Function.prototype, JSON, Math,
  Number, Reflect, RegExp.prototype, Set.prototype, Map.prototype, String.prototype, Promise.prototype,
  require('util'), require('util').types];
let calls = '';
let isCounting = false;
const count = (name) => { if (isCounting) calls += `${name} `; };

function spy(owner, key) {
  const { value, writable } = getOwnPropertyDescriptor(owner, key) ?? {};
  const name = String(key);
  if (typeof value !== 'function' || !writable || key === 'constructor') return;
  if (key === 'pop' || (key === 'apply' && owner === Function.prototype)) return;
  owner[key] = new RealProxy(value, {
    __proto__: null,
    apply(original, self, args) { count(name); return apply(original, self, args); },
  });
}
for (const owner of owners) for (const key of ownKeys(owner)) spy(owner, key);
spy(getPrototypeOf(timer), 'hasRef');
spy(getPrototypeOf(immediate), 'hasRef');
spy(require('events').prototype, 'listeners');
spy(globalThis, 'Proxy');
for (const key of ['toJSON', 'result', 'params', 'embedderName', 'isModule', 'mainModule']) {
  defineProperty(Object.prototype, key, { __proto__: null, get() { count(key); return undefined; } });
}

const error = new Error('thrown');
defineProperty(error, 'name', { __proto__: null, get() { count('name'); return 'Error'; } });
process.on('uncaughtException', () => {
  clearTimeout(timer.unref().refresh());
  clearImmediate(setImmediate(() => {}).unref());
});
process.on('exit', () => writeSync(1, `${stringify(calls)}\n`));
const { runInThisContext } = require('vm');
setTimeout(() => {
  isCounting = true;
  runInThisContext('1', { __proto__: null, filename: `${__filename}.inner.js` });
  for (let i = 0; i < 1000; i++) new Error('formatted').stack;
  throw error;
}, 1);
