// Runs the language tests of tc39/test262 with line steps and values, beside plain Node, and lists those whose
// outcome differs. Usage: node test262.js LOOPSCOPE SUITE [modules]. It probes the Node that runs it.
'use strict';

const { execFile } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const randomSource = require('./random');

const WHOLE_FOLDERS = /\/(class|let|const|super|for-in|for-of)\//;
const SAMPLE_OF_THE_REST = 2000;
const TESTS_PER_PROCESS = 60;
const TRIES_FOR_A_RACE = 100;
const MAY_SPOIL_OTHERS = /\b(Array|Object|Function|Promise)\.prototype\b/;

const [loopscope, suite] = process.argv.slice(2).map((name) => path.resolve(name));
const scriptsAreModules = process.argv[4] === 'modules';
const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'test262-')));

// It stands in node_modules, so that only the tests take line steps. Each has an immediate of its own.
function drive(suitePath, tests) {
  const { readFileSync, writeSync } = require('fs');
  const { runInThisContext } = require('vm');
  const schedule = setImmediate;
  const say = (text) => writeSync(1, `${text}\n`);
  const describe = (error) => `threw ${error?.constructor?.name}: ${error?.message}`;
  let finish = () => {};
  globalThis.print = (text) => { say(text); finish(); };
  process.on('beforeExit', () => finish());
  process.on('unhandledRejection', (error) => say(`unhandled, ${describe(error)}`));
  const harness = new Set(['assert.js', 'sta.js', 'doneprintHandle.js', ...tests.flatMap((test) => test.includes)]);
  for (const name of harness) runInThisContext(readFileSync(`${suitePath}/harness/${name}`, 'utf8'));
  (async function run(index) {
    if (index === tests.length) return;
    say(`== ${index}`);
    const finished = new Promise((resolve) => { finish = resolve; });
    try {
      if (tests[index].isModule) await import(tests[index].file);
      else require(tests[index].file);
      say('ended');
      if (tests[index].isAsync) await finished;
    } catch (error) {
      say(describe(error));
    }
    schedule(run, index + 1);
  })(0);
}

function listTests(directory) {
  return fs.readdirSync(directory, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(directory, entry.name);
    if (entry.isDirectory()) return listTests(file);
    return file.endsWith('.js') && !file.includes('_FIXTURE') ? [file] : [];
  });
}

function choose(files) {
  const random = randomSource(262);
  const rest = files.filter((file) => !WHOLE_FOLDERS.test(file));
  const sample = Array.from({ length: Math.min(SAMPLE_OF_THE_REST, rest.length) },
    () => rest.splice(random(rest.length), 1)[0]);
  return [...files.filter((file) => WHOLE_FOLDERS.test(file)), ...sample];
}

// A script runs as a CommonJS module, as it would for a user, or else as an ES module.
function prepare(original) {
  const text = fs.readFileSync(original, 'utf8');
  const list = (key) => new RegExp(`^${key}: *\\[(.*)\\]`, 'm').exec(text)?.[1].split(/, */) ?? [];
  const flags = list('flags');
  const isModule = flags.includes('module') || (scriptsAreModules && !flags.includes('noStrict'));
  const file = isModule ? original : original.replace(/js$/, 'cjs');
  if (!isModule) fs.writeFileSync(file, flags.includes('onlyStrict') ? `'use strict';${text}` : text);
  const error = /^negative:\s+(?:phase: \w+\s+)?type: (\w+)/m.exec(text)?.[1];
  const isAsync = flags.includes('async');
  const success = isAsync ? 'Test262:AsyncTestComplete' : 'ended';
  return {
    file, isModule, isAsync, includes: list('includes'),
    sign: error ? `threw ${error}` : success, runsAlone: MAY_SPOIL_OTHERS.test(text),
  };
}

function run(command, args) {
  return new Promise((resolve) => {
    execFile(command, args, { maxBuffer: 1 << 28, timeout: 300000 }, (error, stdout) => resolve(stdout));
  });
}

const byTest = (output) => output.split(/^== \d+\n/m).slice(1);

async function runBothWays(tests) {
  const main = `${tests[0].file}.${tests.length}.main.cjs`;
  fs.writeFileSync(main, `require('drive')(${JSON.stringify(suite)}, ${JSON.stringify(tests)});`);
  const plain = await run(process.execPath, [main]);
  const json = await run(loopscope, ['print', '--json', '--values', '--lines', '100000', '--node', process.execPath, main]);
  const steps = json.split('\n').filter(Boolean).map((line) => JSON.parse(line));
  const stepped = new Set();
  let current = 0;
  for (const step of steps) {
    current = Number(/^== (\d+)$/m.exec(step.stdout)?.[1] ?? current);
    if (step.max_depth > (step.step === 1)) stepped.add(current); // the first has main.cjs as well
  }
  return { main, plain: byTest(plain), probed: byTest(steps.map((step) => step.stdout).join('')), stepped };
}

// A few tests import several files at once, and so have a race of their own.
async function plainNodeCanGive(main, index, outcome) {
  for (let i = 0; i < TRIES_FOR_A_RACE && outcome !== undefined; i++) {
    if (byTest(await run(process.execPath, [main]))[index] === outcome) return true;
  }
  return false;
}

const totals = { tests: 0, passing: 0, stepped: 0, racing: 0, differing: 0 };

// One that fails among others may only have been spoilt by them, so it is tried alone.
async function check(tests) {
  const { main, plain, probed, stepped } = await runBothWays(tests);
  for (const [index, test] of tests.entries()) {
    const passes = plain[index]?.includes(test.sign) ?? false;
    const differs = plain[index] === undefined || plain[index] !== probed[index];
    if (tests.length > 1 && !passes && (!differs || plain[index] === undefined)) {
      await check([test]);
      continue;
    }
    totals.tests += 1;
    totals.passing += passes;
    totals.stepped += stepped.has(index);
    if (!differs) continue;
    const races = await plainNodeCanGive(main, index, probed[index]);
    totals[races ? 'racing' : 'differing'] += 1;
    console.log(`${test.file}\n  plain: ${JSON.stringify(plain[index])}\n  probed: ${JSON.stringify(probed[index])}`);
  }
}

async function main() {
  fs.cpSync(path.join(suite, 'test/language'), path.join(folder, 'language'), { recursive: true });
  fs.writeFileSync(path.join(folder, 'package.json'), '{ "type": "module" }');
  fs.mkdirSync(path.join(folder, 'node_modules'));
  fs.writeFileSync(path.join(folder, 'node_modules/drive.js'), `module.exports = ${drive};`);
  const tests = choose(listTests(path.join(folder, 'language')).sort()).map(prepare);
  const batches = tests.filter((test) => test.runsAlone).map((test) => [test]);
  const sociable = tests.filter((test) => !test.runsAlone);
  while (sociable.length > 0) batches.push(sociable.splice(0, TESTS_PER_PROCESS));
  await Promise.all(os.cpus().map(async () => {
    while (batches.length > 0) await check(batches.pop());
  }));
  console.log(`${process.version}: ${totals.tests} tests, ${totals.passing} pass under plain Node, `
    + `${totals.stepped} took line steps, ${totals.racing} vary under plain Node too, ${totals.differing} differ`);
  if (totals.differing === 0) fs.rmSync(folder, { recursive: true });
  process.exitCode = totals.differing === 0 && totals.stepped > 0 ? 0 : 1;
}

main();
