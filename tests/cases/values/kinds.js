function see(value) {
  return value;
}
class Point {
  constructor() {
    this.x = 1;
  }
}
class Pixel extends Point {}
const kinds = () => [
  undefined, null, true, -0, 1.5, NaN, 10n, 1e21, Symbol('s'), Symbol(), '', 'text', "it's", 'a\nb\x1b', 'é😀', 'x'.repeat(99),
  [], [1, [2, [3, [4]]]], Object.assign([], { 2: 1 }), Array.from({ length: 200 }, (_, i) => i),
  {}, { a: 1, 'b-c': 'd', 3: null }, { a: { b: { c: { d: 1 } } } }, { get a() { return 1; }, set b(v) {} },
  new Pixel(), Point, Pixel, see, () => {}, async function waits() {}, function* gives() {},
  new Map([['k', { v: 1 }]]), new Set([1, 2]), new Map(), new WeakMap(), new Uint8Array(2), Buffer.from('hi'),
  new Date(0), new Date(NaN), /a/gi, new TypeError('bad'), Promise.resolve(1), new Promise(() => {}),
  Object.create(null), new Number(1), new String('s'), (function* gives() {})(), { [Symbol('k')]: 1 }.a,
];
kinds().forEach((value) => see(value));
