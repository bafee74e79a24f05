// Anything that reads one of these values by running code is counted.
let touched = 0;
const touch = () => { touched++; return 'x'; };
const traps = new Proxy({}, { get: (_, name) => (...args) => touch() && Reflect[name](...args) });
class Sly extends Error {
  get message() { return touch(); }
  get name() { return touch(); }
  static get name() { return touch(); }
}
class Later extends Promise {
  get [Symbol.toStringTag]() { return touch(); }
}
const revocable = Proxy.revocable({}, {});
revocable.revoke();
Error.prepareStackTrace = touch;
const values = [
  { get a() { return touch(); }, toString: touch, valueOf: touch, toJSON: touch, [Symbol.toPrimitive]: touch },
  { [Symbol.for('nodejs.util.inspect.custom')]: touch, get [Symbol.toStringTag]() { return touch(); } },
  new Proxy({ a: 1 }, traps), new Proxy([], traps), new Proxy(() => {}, traps), revocable.proxy,
  Object.create(new Proxy({}, traps)), Object.setPrototypeOf(new Error('e'), new Proxy({}, traps)),
  Object.setPrototypeOf([1, 2], new Proxy({}, traps)), Object.setPrototypeOf(class {}, new Proxy(() => {}, traps)),
  new Sly(), Sly, Later.resolve(1), Object.defineProperty([], 0, { get: touch, enumerable: true }),
  Object.defineProperty(() => {}, 'name', { get: touch }), Object.defineProperty(/a/, 'source', { get: touch }),
  Object.defineProperty(new Map([[1, 2]]), 'size', { get: touch }), Object.assign(new Date(0), { toISOString: touch }),
  Object.defineProperty({}, 'constructor', { get: touch }), Object.assign(new Error('e'), { message: { toString: touch } }),
  Object.defineProperty(new Error('e'), 'stack', { enumerable: true }), Object.assign(new Uint8Array(1), { toString: touch }),
];
for (const key of ['value', 'get', 'set', 'writable', 0, 1]) {
  Object.defineProperty(Object.prototype, key, { __proto__: null, get: touch, set() {}, configurable: true });
}
touched = 0;
function see(value) {
  const inside = { value };
  return inside;
}
for (let i = 0; i < values.length; i++) see(values[i]);
const count = touched;
for (const key of ['value', 'get', 'set', 'writable', 0, 1]) delete Object.prototype[key];
console.log(count);
