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
  'hooks.js': 'require("async_hooks").createHook({ init() {}, before() {}, after() {} }).enable();',
  'peak.js': 'process.on("exit", () => require("fs").writeFileSync("peak", `${process.resourceUsage().maxRSS}`));',
  'modules.js': 'let sum = 0;\nfor (let i = 0; i < 1000; i++) sum += require(`./module-${i}`).used(i);',
  'workers.js': `const { Worker, parentPort } = require('worker_threads');
let left = process.argv[2];
if (parentPort) parentPort.on('message', (value) => parentPort.postMessage(value));
else for (const worker of [new Worker(__filename), new Worker(__filename)]) {
  worker.on('message', () => (left-- > 0 ? worker.postMessage(left) : worker.terminate())).postMessage(0);
}`,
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
for (let i = 0; i < 1000; i++) {
  programs[`module-${i}.js`] = `function used(x) {\n  const y = x + ${i};\n  return y * 2;\n}\nfunction spare(x) {\n  if (x > 3) return used(x);\n  return x;\n}\nmodule.exports = { used, spare };`;
}
const cost = (name) => path.join(__dirname, '../cases/cost', name);
for (const count of [1e3, 1e4]) programs[`bundle-${count}.js`] = execFileSync(node, [cost('make-bundle.js'), count]);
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
  row('`record` of 100,000 callbacks', ms(lines), reference, `${times(traced / lines)} faster`, '4×');
  row('The same with `--lines 0`', ms(none), reference, `${times(traced / none)} faster`, '');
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

function benchHugeRecording(program, shape) {
  timeOnce(record('huge.loop', '--node-option', '--max-old-space-size=8192', program, 1e7));
  const { open, slowest, steps } = viewer('keys', 'huge.loop');
  if (steps <= 1e7) throw new Error(`only ${steps} steps were opened`);
  const frame = median(Array.from({ length: 5 }, () => viewer('first-frame', 'setImmediate', loopscope, 'huge.loop').ms));
  row(`First frame of a recording of 10,000,000 ${shape}`, `${ms(frame)}; all loaded in ${ms(open)}`, '', '', '100 ms');
  row('Its slowest press of any key, at any of 41 places', `${ms(slowest.ms)} (\`${slowest.key}\`)`, '', '', '16 ms');
}

// Empty hooks are the floor: what Node itself takes to tell anyone of each callback.
function benchCosts() {
  heading('`record` of', 'Plain `node`', 'With empty hooks', 'With `--lines 0`', 'loopscope', 'Ratio', 'Target');
  for (const [label, target, ...args] of [
    ['300,000 awaits', '8×', cost('awaits.js'), 3e5],
    ['10,000 HTTP requests', '1.6×', cost('server.js'), 1e4],
    ['900 sockets', '', cost('sockets.js'), 900],
    ['9,000 sockets', '2.5×', cost('sockets.js'), 9000],
    ['An 80 kB bundle', '5×', 'bundle-1000.js'],
    ['An 800 kB bundle', '5×', 'bundle-10000.js'],
    ['1,000 modules', '4×', 'modules.js'],
  ]) {
    const taken = time(5, [node, ...args], [node, '-r', './hooks.js', ...args], record('a.loop', '--lines', 0, ...args), record('a.loop', ...args));
    row(label, ...taken.map(ms), times(taken[3] / taken[0]), target);
  }
  for (const [label, ...args] of [['10,000,000 awaits', cost('awaits.js'), 1e7], ['500,000 resources', cost('resources.js')]]) {
    const [plain, own] = [[node, '-r', './peak.js', ...args], record('a.loop', '--node-option', '--require=./peak.js', ...args)].map((command) => {
      timeOnce(command);
      return fs.readFileSync('peak', 'utf8') / 1e3;
    });
    row(`${label}: the program's memory`, `${round(plain)} MB`, '', '', `${round(own)} MB`, times(own / plain), '1.5×');
  }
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

const both = (label, ...commands) => row(label, ...time(3, ...commands).map(ms));

// A cast and a page get the first 50 steps, as their length is not what varies.
function throughCommands(label, targets) {
  const files = ['usual.loop', 'large.loop'];
  const values = targets[0].filter((word) => word === '--values');
  both(`\`record\` of ${label}`, ...targets.map((target, index) => record(files[index], ...target)));
  for (const command of ['print', 'report']) both(`\`${command}\` of the same`, ...targets.map((target) => [loopscope, command, ...target]));
  for (const command of ['cast', 'page']) {
    both(`\`${command}\` of its start`, ...files.map((file) => [loopscope, command, ...values, '--max-steps', 1e6, '--steps', '1-50', '--force', '-o', 'out', file]));
  }
  row('The slowest press of a key in it', ...files.map((file) => ms(viewer('keys', file).slowest.ms)));
}

function benchScaling() {
  heading('Work', 'Usual size', 'Ten times that');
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
  row('The timeline in it, zoomed out', ...measured.map(({ keys }) => ms(keys['T , , , , , , , ,'])));
  row('`!` in it', ...measured.map(({ findings }) => ms(findings)));
  both('`report` of it', [loopscope, 'report', usual], [loopscope, 'report', large]);
  both('`print --beats` of it', [loopscope, 'print', '--beats', usual], [loopscope, 'print', '--beats', large]);
  for (const command of ['handout', 'cast', 'page']) {
    both(`\`${command}\`, 1,000 callbacks`, ...[thousand, tenThousand].map((file) => [loopscope, command, '--max-steps', 1e5, '--force', '-o', 'out', file]));
  }
  both('`record` of a 5,000-line source', record('a.loop', 'long-5000.js'), record('a.loop', 'long-50000.js'));
  row('Its first frame', ...[5000, 50000].map((lines) => ms(viewer('first-frame', 'Math', loopscope, `long-${lines}.js`).ms)));
  const mapped = [5000, 50000].map((lines) => {
    require(`${build}/node_modules/esbuild`).buildSync({ entryPoints: [`long-${lines}.js`], outfile: `mapped-${lines}.js`, minify: true, sourcemap: true });
    return [`mapped-${lines}.js`];
  });
  throughCommands('the same, minified, with a source map', mapped);
  throughCommands('2,000 messages to and from two workers', [['workers.js', 1e3], ['workers.js', 1e4]]);
  throughCommands('1,000 pending promises, with `--values`', [1e3, 1e4].map((count) => ['--values', cost('pending.js'), count]));
  both('`print --json --queues` of the same', ...[1e3, 1e4].map((count) => [loopscope, 'print', '--json', '--queues', cost('pending.js'), count]));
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
benchHugeRecording('mix.js', 'mixed callbacks');
benchHugeRecording('turns.js', 'turns');
benchCast();
benchCommand();
benchCosts();
benchScaling();
fs.rmSync(folder, { recursive: true });
