// `make bench`: each kind of work beside its reference, in one run, as a Markdown table.
'use strict';

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const build = process.argv[2];
const loopscope = path.join(build, 'loopscope');
const node = process.execPath;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'bench-'));
process.chdir(folder);
delete process.env.NODE_EXTRA_CA_CERTS; // it adds tens of milliseconds to every start of Node
process.env.NODE_PATH = `${build}/node_modules:/usr/share/nodejs`;

const programs = {
  'ten.js': `console.log('start');
setTimeout(() => console.log('timeout'), 0);
setImmediate(() => console.log('immediate'));
Promise.resolve().then(() => console.log('then'));
process.nextTick(() => console.log('tick'));
(async () => {
  await null;
  console.log('await');
})();
console.log('end');`,
  'mix.js': `let done = 0;
for (let i = 0; i < process.argv[2] / 4; i++) {
  setImmediate(() => done++);
  process.nextTick(() => done++);
  Promise.resolve().then(() => done++);
  queueMicrotask(() => done++);
}`,
  'turns.js': 'let left = process.argv[2]; (function again() { if (left-- > 0) setImmediate(again); })();',
  'timers.js': 'for (let i = 0; i < process.argv[2]; i++) setTimeout(() => {}, 1 + (i * 7919) % 500);',
  'lines.js': 'function count(n) {\n  let sum = 0;\n  while (n-- > 0) sum += n;\n}\ncount(process.argv[2]);',
  'inspector.js': `const session = new (require('inspector').Session)();
let steps = 0;
session.connect();
session.on('Debugger.paused', () => session.post(++steps < process.argv[2] ? 'Debugger.stepInto' : 'Debugger.resume'));
session.post('Debugger.enable');
function count(n) {\n  let sum = 0;\n  debugger;\n  while (n-- > 0) sum += n;\n}\ncount(process.argv[2]);`,
  'variables.js': `function count(n) {
  let a = 1, b = 'text', c = true, d = [1, 2], e = { x: 1 }, f = 0.5, g = null, h = 0, sum = 0;
  while (n-- > 0) sum += n;
}
count(process.argv[2]);`,
  'twenty.js': fs.readFileSync(path.join(__dirname, '../cases/sentences/bank.js'), 'utf8').replace('sleep(10)', 'sleep(1)') + `
for (let i = 0; i < 3; i++) {
  const twice = i * 2;
  setImmediate(() => console.log(i, twice));
}
process.nextTick(() => console.log(balance));`,
  'express.js': 'require("express")().get("/", () => {});',
};
programs['pausing.js'] = `const session = new (require('inspector').Session)();
let steps = 0;
session.connect();
session.on('Debugger.paused', ({ params }) => {
  session.post('Runtime.getProperties', { objectId: params.callFrames[0].scopeChain[0].object.objectId, generatePreview: true });
  session.post(++steps < process.argv[2] ? 'Debugger.stepInto' : 'Debugger.resume');
});
session.post('Debugger.enable');
${programs['variables.js'].replace('while', 'debugger; while')}`;
for (const lines of [5000, 50000]) {
  const body = (i) => `function f${i}(x) {\n  let y = x + ${i};\n${'  y = Math.max(y, x) + 1;\n'.repeat(5)}  return y;\n}\n`;
  programs[`long-${lines}.js`] = Array.from({ length: lines / 10 }, (_, i) => body(i) + (i % 50 ? '\n' : `f${i}(1);\n`)).join('');
}
for (const [name, text] of Object.entries(programs)) fs.writeFileSync(name, `${text}\n`);

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
function timeOnce([command, ...args]) {
  const start = performance.now();
  execFileSync(command, args.map(String), { stdio: 'ignore' });
  return performance.now() - start;
}

// The commands take turns, so that a change in the machine's load falls on all alike.
function time(rounds, ...commands) {
  const times = Array.from({ length: rounds }, () => commands.map(timeOnce));
  return commands.map((_, index) => median(times.map((round) => round[index])));
}

const viewer = (...args) => JSON.parse(execFileSync(path.join(build, 'bench-viewer'), args));
const record = (file, ...args) => [loopscope, 'record', '-o', file, ...args];
const round = (value) => Number(value.toPrecision(value < 100 ? 2 : 3)).toLocaleString('en');
const ms = (value) => `${round(value)} ms`;
const times = (value) => `${round(value)}×`;
const megabytes = (file) => fs.statSync(file).size / 1e6;
const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
const heading = (...cells) => console.log(`\n| ${cells.join(' | ')} |\n${'|---'.repeat(cells.length)}|`);

function benchStart() {
  const [plain, print] = time(31, [node, 'ten.js'], [loopscope, 'print', 'ten.js']);
  const frame = median(Array.from({ length: 31 }, () => viewer('first-frame', 'immediate', loopscope, 'ten.js').ms));
  row('First frame of a ten-line program', ms(frame), `plain \`node\`: ${ms(plain)}`, `${times(plain / frame)} sooner`, 'no later');
  row('`print` of the same', ms(print), `plain \`node\`: ${ms(plain)}`, `${times(print / plain)} as long`, 'at most 1.5×');
}

function benchRecord() {
  const [traced, lines, none] = time(7, [node, '--trace-event-categories', 'node.async_hooks', 'mix.js', 1e5],
    record('a.loop', 'mix.js', 1e5), record('b.loop', '--lines', 0, 'mix.js', 1e5));
  const reference = `Node's trace events: ${ms(traced)}`;
  row('`record` of 100,000 callbacks', ms(lines), reference, `${times(traced / lines)} faster`, '2×');
  row('The same with `--lines 0`', ms(none), reference, `${times(traced / none)} faster`, '3×');
  const [own, theirs] = [megabytes('a.loop'), megabytes('node_trace.1.log')];
  row('Its size', `${round(own)} MB`, `Node's trace events: ${round(theirs)} MB`, `${times(theirs / own)} smaller`, '5×');
}

// The loop has two positions. Taking one size from another leaves the cost of the steps alone.
function benchLineStep(label, [program, ...options], [reference, name], target) {
  const stepped = (turns) => record('a.loop', ...options, '--lines', 1e6, program, turns);
  const [few, many, fewPaused, manyPaused] = time(5, stepped(100), stepped(2100), [node, reference, 200], [node, reference, 4200]);
  const [own, theirs] = [(many - few) / 4000, (manyPaused - fewPaused) / 4000];
  row(label, ms(own), `${name}: ${ms(theirs)}`, `${times(theirs / own)} faster`, target);
}

function benchValues() {
  benchLineStep('The same with ten variables read', ['variables.js', '--values'], ['pausing.js', 'a pause that reads them'], '5×');
  const [plain, recorded] = time(31, [node, 'twenty.js'], record('a.loop', '--values', 'twenty.js'));
  row('`record --values` of a twenty-line program', ms(recorded), `plain \`node\`: ${ms(plain)}`, `${times(recorded / plain)} as long`, 'at most 4×');
}

function benchViewer(program, shape) {
  const [small, large] = [100, 1e6].map((count) => {
    timeOnce(record(`${program}-${count}.loop`, '--skip-waits', program, count));
    return viewer('keys', `${program}-${count}.loop`);
  });
  const ratio = (key) => large.keys[key] / small.keys[key];
  const worst = Object.keys(large.keys).sort((a, b) => ratio(b) - ratio(a))[0];
  const slowest = Math.max(...Object.values(large.keys));
  row(`The key that slows most (\`${worst}\`) among 1,000,000 ${shape}`, `${ms(large.keys[worst])}; slowest key ${ms(slowest)}`,
    `among 100: ${ms(small.keys[worst])}`, `${times(ratio(worst))} as long`, 'at most 2×, and 16 ms');
  const whole = viewer('terminal', ' of 1000', loopscope, `${program}-1000000.loop`);
  row('From a key to its screen on a 200×50 terminal, for the same', `${ms(whole.median)}; slowest press ${ms(whole.slowest)}`, '', '', '16 ms');
  row('Memory for the same', `${round((large.bytes - small.bytes) / 1e6)} bytes a callback`, '', '', 'at most 300');
}

function benchCommand() {
  fs.symlinkSync(`${build}/node_modules`, 'node_modules');
  fs.writeFileSync('suite.js', 'for (let i = 0; i < 20; i++) it(`waits ${i}`, async () => { await new Promise(setImmediate); });');
  const jest = { testMatch: ['<rootDir>/suite.js'], testEnvironment: 'node' };
  for (const test of ['mocha suite.js', 'jest']) {
    fs.writeFileSync('package.json', JSON.stringify({ scripts: { test }, jest }));
    const [plain, print] = time(5, ['npm', 'test'], [loopscope, 'print', 'npm', 'test']);
    row(`\`print npm test\` of 20 tests in ${test.split(' ')[0]}`, ms(print), `\`npm test\`: ${ms(plain)}`, `${times(print / plain)} as long`, 'at most 2×');
  }
}

function benchCast() {
  timeOnce(record('ten.loop', 'ten.js'));
  const [writing] = time(11, [loopscope, 'cast', '-o', 'ten.cast', 'ten.loop']);
  const [playing] = JSON.parse(fs.readFileSync('ten.cast', 'utf8').trim().split('\n').pop());
  row('`cast` of the ten-line program', ms(writing), `playing it: ${round(playing)} s`, `${times(playing * 1000 / writing)} faster`, '200×');
}

function benchScaling() {
  heading('Work', 'Usual size', 'Ten times that');
  const both = (label, ...commands) => row(label, ...time(3, ...commands).map(ms));
  const sizes = [1e3, 1e4, 1e5, 1e6];
  const [thousand, tenThousand, usual, large] = sizes.map((count) => `mix-${count}.loop`);
  both('`record`, 100,000 callbacks', record(usual, 'mix.js', 1e5), record(large, 'mix.js', 1e6));
  for (const count of sizes.slice(0, 2)) timeOnce(record(`mix-${count}.loop`, 'mix.js', count));
  both('The same with `--values`', ...[1e5, 1e6].map((count) => record('a.loop', '--values', 'mix.js', count)));
  const measured = [usual, large].map((file) => viewer('keys', file));
  row('Loading that recording', ...measured.map(({ open }) => ms(open)));
  row('`/` through all of it', ...measured.map(({ search }) => ms(search)));
  row('`w` in it', ...measured.map(({ keys }) => ms(keys.w)));
  both('`print` of it', [loopscope, 'print', usual], [loopscope, 'print', large]);
  both('`print --json` of it', [loopscope, 'print', '--json', usual], [loopscope, 'print', '--json', large]);
  both('`report` of it', [loopscope, 'report', usual], [loopscope, 'report', large]);
  both('`print --beats` of it', [loopscope, 'print', '--beats', usual], [loopscope, 'print', '--beats', large]);
  for (const command of ['handout', 'cast']) {
    both(`\`${command}\`, 1,000 callbacks`, ...[thousand, tenThousand].map((file) => [loopscope, command, '--max-steps', 1e5, '--force', '-o', 'out', file]));
  }
  both('`record` of a 5,000-line source', record('a.loop', 'long-5000.js'), record('a.loop', 'long-50000.js'));
  row('Its first frame', ...[5000, 50000].map((lines) => ms(viewer('first-frame', 'Math', loopscope, `long-${lines}.js`).ms)));
  const [plain, print, recorded] = time(7, [node, 'express.js'], [loopscope, 'print', 'express.js'], record('a.loop', 'express.js'));
  console.log(`\nA program that loads express: plain \`node\` ${ms(plain)}, \`print\` ${ms(print)}, \`record\` ${ms(recorded)}.`);
}

console.log(`Node ${process.versions.node} on ${os.cpus().length} cores of ${os.cpus()[0].model}.`);
heading('Work', 'loopscope', 'Reference', 'Ratio', 'Target');
benchStart();
benchRecord();
benchLineStep('A line step', ['lines.js'], ['inspector.js', 'the inspector\'s `stepInto`'], '4×');
benchValues();
benchViewer('mix.js', 'mixed callbacks');
benchViewer('turns.js', 'turns');
benchViewer('timers.js', 'timers');
benchCast();
benchCommand();
benchScaling();
fs.rmSync(folder, { recursive: true });
