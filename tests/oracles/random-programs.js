// Holds loopscope to plain Node, the reference model and the inspector, on generated programs.
// Usage: node random-programs.js LOOPSCOPE COUNT [FIRST_SEED]. It probes the Node that runs it.
'use strict';

const assert = require('node:assert');
const { execFile } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const generate = require('./generator');
const { agrees, expectedPreview } = require('./previews');
const checkVariables = require('./variables');
const runModel = require('./reference');

const run = require('node:util').promisify(execFile);
const [loopscope, count, firstSeed = 1] = process.argv.slice(2);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'random-programs-'));
const totals = { programs: 0, steps: 0, promises: 0, values: 0, unpausable: 0, failures: 0 };

function comparePromises(actual, expected, place) {
  const wanted = expected.map(({ state, value }) => `${state} ${expectedPreview(value)}`);
  const found = actual.map(({ state, value }, index) => (agrees(`${state} ${value}`, wanted[index] ?? '') ? wanted[index] : `${state} ${value}`));
  assert.deepStrictEqual(found, wanted, `other promises settle ${place}: ${JSON.stringify(actual)} for ${wanted}`);
  totals.promises += wanted.length;
}

function compareWithModel(actual, expected) {
  const outline = (steps) => steps.map(({ queue, phase, stdout }) => `${queue}/${phase} ${stdout}`);
  assert.deepStrictEqual(outline(actual), outline(expected), 'the steps differ');

  // Both sides name a callback by the step in which it runs.
  const namer = (keys) => (key) => (keys.includes(key) ? keys.indexOf(key) + 1 : 'never');
  const nameActual = namer(actual.map((step) => step.id));
  const nameExpected = namer(expected.map((step) => step.job));
  expected.forEach((step, index) => {
    const { queues, waiting, settled } = actual[index];
    if (settled) comparePromises(settled, step.settled, `in step ${index + 1}`);
    for (const [name, ids] of Object.entries(queues)) {
      assert.deepStrictEqual(ids.map(nameActual), (step.queues[name] ?? []).map(nameExpected),
        `the ${name} queue differs after step ${index + 1}`);
    }
    assert.deepStrictEqual(waiting.map(nameActual).sort(), step.waiting.map(nameExpected).sort(),
      `what waits differs after step ${index + 1}`);
  });
}

// Those that join together, some unseen, are marked as inferred and have no order of joining.
function checkFirstInFirstOut(steps) {
  for (const queue of ['nextTick', 'promise', 'check']) {
    const joined = steps.filter((step) => step.queue === queue && !step.inferred).map((step) => step.joined);
    assert.deepStrictEqual(joined, [...joined].sort((a, b) => a - b), `a callback jumped the ${queue} queue`);
  }
}

async function check(seed, expected) {
  const file = path.join(folder, `${seed}.js`);
  fs.writeFileSync(file, generate(seed, 'real'));
  const lines = [['--lines', '0'], [], ['--values', '--lines', '100000'], ['--values']][seed % 4];
  const options = { maxBuffer: 1 << 28 };
  const plain = await run(process.execPath, [file], options);
  const probed = await run(loopscope, ['print', '--json', '--queues', '--node', process.execPath, ...lines, file], options);
  const steps = probed.stdout.trim().split('\n').map((line) => JSON.parse(line));
  assert.strictEqual(steps.map((step) => step.stdout).join(''), plain.stdout, 'the output differs');
  assert.deepStrictEqual(steps.filter((step) => step.race), [], 'a fixed order is marked as a race');
  checkFirstInFirstOut(steps);
  compareWithModel(steps.filter((step) => step.queue !== 'process'), expected);
  const compared = await checkVariables(loopscope, file);
  totals.values += compared;
  totals.unpausable += compared === 0;
  fs.rmSync(file);
}

async function main() {
  let seed = Number(firstSeed);
  async function work() {
    while (totals.programs < Number(count)) {
      const own = seed++;
      const expected = runModel(generate(own, 'model'));
      if (!expected) continue;
      totals.programs += 1;
      totals.steps += expected.length;
      await check(own, expected).catch((error) => {
        totals.failures += 1;
        console.log(`${folder}/${own}.js: ${error.message.slice(0, 1000)}`);
      });
    }
  }
  await Promise.all(os.cpus().map(work));
  console.log(`${totals.programs} programs, ${totals.steps} steps, ${totals.promises} promises, ${totals.values} values, `
    + `${totals.unpausable} that crash the inspector, ${totals.failures} failures`);
  if (totals.failures === 0) fs.rmdirSync(folder);
  process.exitCode = totals.failures === 0 && totals.values > 0 && totals.promises > 0 ? 0 : 1;
}

main();
