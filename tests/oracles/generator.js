// Writes a random program that nests the race-free ways of scheduling, from a seed. The same seed
// gives the program in two dialects: real JavaScript, and one in which async functions are
// generators, so that the reference model can run it.
'use strict';

const randomSource = require('./random');

const GATES = 3;

const dialects = {
  real: {
    asyncCall: (body) => `(async () => {\n${body}})()`,
    wait: (value) => `await ${value}`,
    asyncGenerator: (body) => `(async function* () {\n${body}})()`,
    give: (value) => `yield ${value}`,
    forAwait: (source, body) => `for await (const item of ${source}) {\n${body}}`,
  },
  model: {
    asyncCall: (body) => `asyncCall(function* () {\n${body}})`,
    wait: (value) => `yield { awaited: ${value} }`,
    asyncGenerator: (body) => `asyncGenerator(function* () {\n${body}})`,
    give: (value) => `yield { given: ${value} }`,
    forAwait: (source, body) => `yield* forAwait(${source}, function* () {\n${body}})`,
  },
};

module.exports = function generate(seed, dialectName) {
  const dialect = dialects[dialectName];
  const random = randomSource(seed);
  const pick = (...makers) => makers[random(makers.length)]();
  const several = (most, make) => Array.from({ length: 1 + random(most) }, make);
  let marks = 0;

  const print = () => `console.log('m${++marks}');\n`;
  const block = (depth) => print() + (depth > 0 ? several(2, () => statement(depth - 1)).join('') : '');
  const callback = (depth) => `() => {\n${block(depth)}}`;
  const number = () => 1 + random(99);
  const gate = () => `gates[${random(GATES)}]`;

  const promise = (depth) => pick(
    () => `Promise.resolve(${number()})`,
    () => `Promise.resolve(${number()})`,
    () => `Promise.reject(${number()})`,
    () => `${gate()}.promise`,
    () => 'Subclass.resolve(1)',
    () => `new Promise((resolve) => setImmediate(resolve, 1))`,
    () => (depth > 0 ? chain(depth - 1) : 'Promise.resolve(1)'),
    () => (depth > 0 ? asyncCall(depth - 1) : 'Promise.resolve(1)'),
    () => (depth > 0 ? combination(depth - 1) : 'Promise.resolve(1)'),
  );
  const value = (depth) => pick(
    number,
    () => promise(depth),
    () => promise(depth),
    () => `({ then(resolve) { ${print().trim()} resolve(1); } })`,
  );
  const ending = (depth) => pick(() => '', () => '', () => `return ${value(depth)};\n`, () => `throw ${number()};\n`);
  const handler = (depth) => `(outcome) => {\n${block(depth)}${ending(depth)}}`;
  const link = (depth) => `\n.${pick(() => 'then', () => 'then', () => 'catch', () => 'finally')}(${handler(depth)})`;
  const chain = (depth) => promise(depth) + several(2, () => link(depth)).join('');
  const combination = (depth) => {
    const name = ['all', 'race', 'any', 'allSettled'][random(4)];
    return `Promise.${name}([${several(2, () => value(depth)).join(', ')}])`;
  };

  const iterable = (depth) => pick(
    () => `[${several(2, () => pick(number, () => `Promise.resolve(${number()})`, () => `${gate()}.promise`)).join(', ')}]`,
    () => dialect.asyncGenerator(several(2, () => `${print()}${dialect.give(value(depth))};\n`).join('')),
  );
  const asyncStatement = (depth) => pick(
    () => `{\nconst seen = total;\nconst got = ${dialect.wait(value(depth))};\ntotal = seen + 1;\n}\n`,
    () => `${dialect.wait(value(depth))};\n`,
    () => `${dialect.forAwait(iterable(0), print())};\n`,
  ) + block(Math.min(depth, 1) - 1);
  const asyncCall = (depth) =>
    dialect.asyncCall(block(0) + several(2, () => asyncStatement(depth)).join('') + ending(depth));

  // The language itself, where a debugger can go wrong: each of these runs a block in an odd scope.
  const language = (depth) => pick(
    () => `new (class extends Base {
static count = (${print().trim().slice(0, -1)}, 1);
static { ${block(depth)}}
method() {\n${block(depth)}}
#size = () => this;
constructor() { super(); queueMicrotask(() => this.#size().method()); }
})()`,
    () => `{\nconst read = () => late;\ntry { read(); } catch { ${block(depth)}}\nlet late = 1;\nqueueMicrotask(() => { ${print().trim()} read(); });\n}`,
    () => `for (const item of (function* () {\n${block(depth)}yield 1;\n${print()}yield* [2];\n})()) {\n${print()}}`,
    () => `for (let [key, read = () => key, { missing = (${callback(depth)})() } = {}] in { a: 1 }) {\nprocess.nextTick(() => console.log(read()));\n}`,
  );

  // Variables of each sort, which change, hide one another and outlive their calls.
  const variables = (depth) => pick(
    () => `for (${pick(() => 'var', () => 'let')} i = 0; i < 2; i++) queueMicrotask(() => { total += i; })`,
    () => `(function named(a, b = a * 2, ...rest) {\nlet sum = a;\n{\nconst a = b + rest.length;\nsum += a;\n${block(depth)}}\nstate.list.push(sum);\nreturn sum;\n})(${several(3, number).join(', ')})`,
    () => `((total, { key = ${number()} } = {}) => {\ntotal += key;\n${block(depth)}setImmediate(() => total++);\n})(total)`,
    () => `try {\nlet risky = ${number()};\nif (risky > 40) throw new Error(\`e\${risky--}\`);\n} catch (error) {\nstate.last = error.message;\n${block(depth)}} finally {\ntotal++;\n}`,
    () => `({ size: ${number()}, grow(by) {\nthis.size += by;\nprocess.nextTick(() => { state.last = this.size; });\n${block(depth)}} }).grow(total)`,
  );

  // The pause makes a timer due at once, which takes timing out of it.
  const statement = (depth) => `${pick(
    () => `process.nextTick(${callback(depth)})`,
    () => `queueMicrotask(${callback(depth)})`,
    () => `immediates.push(setImmediate(${callback(depth)}))`,
    () => `timers.push(setTimeout(${callback(depth)}, 1)); pause()`,
    () => pick(
      () => `clearImmediate(immediates[${random(3)}])`,
      () => `clearTimeout(timers[${random(2)}])`,
    ),
    () => `${gate()}.open(${pick(number, number, () => `Promise.resolve(${number()})`)})`,
    () => chain(depth),
    () => chain(depth),
    () => asyncCall(depth),
    () => variables(depth),
    () => variables(depth),
    () => language(depth),
    () => language(depth),
    () => `${combination(depth)}${link(depth)}`,
  )};\n`;

  return `class Subclass extends Promise {}
class Base {}
const immediates = [];
const timers = [];
const state = { list: [] };
let total = 0;
const gates = Array.from({ length: ${GATES} }, () => {
  const gate = {};
  gate.promise = new Promise((resolve) => { gate.open = resolve; });
  return gate;
});
const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2.5);
process.on('unhandledRejection', () => {});
process.on('rejectionHandled', () => {});
${several(4, () => statement(2)).join('')}`;
};
