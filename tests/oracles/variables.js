// Holds every variable at every line step to what an inspector that pauses there finds.
// Usage: node variables.js LOOPSCOPE PROGRAM… It probes the Node that runs it.
'use strict';

const assert = require('node:assert');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { agrees } = require('./previews');

const run = require('node:util').promisify(require('node:child_process').execFile);
const MOST_FRAMES_READ = 24;

// The inspector gives `undefined`, or what a loop's last pass left, for some that are not
// initialized. So that is believed as long as the declaration is still ahead.
function mayBeUninitialized(name, { line, variables }, lines) {
  const declares = new RegExp(`\\b(let|const|class)\\b[^=]*\\b${name}\\b`);
  return [null, 'undefined'].includes(variables[name]) || lines.slice(line - 1).some((text) => declares.test(text));
}

// While a class is being defined, and in the pattern of a loop, the inspector reads the wrong scopes.
const MISLEADS_INSPECTOR = /\bclass\b|^\s*static \w+ =|for \((let|const) [[{]|\] in \{/;

function compareFrame(actual, expected, lines, place) {
  if (MISLEADS_INSPECTOR.test(lines[expected.line - 1] ?? '')) return 0;
  assert.ok(actual, `the variables were not taken ${place}`);
  // The inspector leaves out the inner scopes where a function returns, and all for a class's fields.
  // It also leaves out a function's own name, if only an inner namesake's declaration mentions that.
  const isListed = (name) => (expected.hasScopes && expected.return === undefined && name !== expected.name)
    || Object.hasOwn(expected.variables, name);
  const names = Object.keys(actual).filter((name) => name !== 'this' && name !== 'return' && isListed(name));
  // Node 26's also lists a loop's variable in its head, between two passes.
  const isBetweenPasses = (name) => !Object.hasOwn(actual, name) && lines[expected.line - 1]?.includes(`(const ${name} of `);
  assert.deepStrictEqual(names.sort(), Object.keys(expected.variables).filter((name) => !isBetweenPasses(name)).sort(), `other variables are in scope ${place}`);
  const compared = [...names, ...expected.this === 'undefined' ? [] : ['this'], 'return'].filter((name) => Object.hasOwn(actual, name));
  for (const name of compared) {
    const preview = actual[name];
    const wanted = names.includes(name) ? expected.variables[name] : expected[name];
    const isRight = preview === null
      ? mayBeUninitialized(name, { ...expected, variables: { [name]: wanted } }, lines)
      : agrees(preview, wanted ?? (lines.join().includes(`var ${name} `) ? 'undefined' : 'not initialized'));
    assert.ok(isRight, `${name} is ${preview}, not ${wanted}, ${place}`);
  }
  return compared.length;
}

// Returns how many values it has compared: 0 if pausing crashes this Node, as it does in some classes.
async function checkVariables(loopscope, program) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'variables-'));
  const [recording, found] = ['run.loop', 'pauses.json'].map((name) => path.join(folder, name));
  try {
    await run(loopscope, ['record', '--values', '--lines', '1000000', '--node', process.execPath, '-o', recording, program]);
    const pausing = await run(process.execPath, [path.join(__dirname, 'pauses.js'), fs.realpathSync(program), found]).catch((error) => error);
    if (pausing.signal) return 0;
    const listing = await run(path.join(path.dirname(loopscope), 'line-values'), [recording], { maxBuffer: 1 << 28 });
    const steps = listing.stdout.trim().split('\n').map((line) => JSON.parse(line));
    const pauses = JSON.parse(fs.readFileSync(found, 'utf8'));
    const lines = fs.readFileSync(program, 'utf8').split('\n');
    // It also stops in constructors that were never written, and in Node 18 to link a module.
    const isWritten = ({ column, frames }) => !/^(class|import) /.test(lines[frames[0].line - 1]?.slice(column - 1));
    const written = pauses.filter(isWritten);
    const ownSteps = steps.filter(({ line, column }) => isWritten({ column, frames: [{ line }] }));
    assert.strictEqual(ownSteps.length, written.length, 'there are not as many line steps as pauses');
    let count = 0;
    written.forEach(({ column, frames }, index) => {
      const step = ownSteps[index];
      const place = `at ${frames[0].line}:${column}`;
      if (step.column > 0) assert.strictEqual(`at ${step.line}:${step.column}`, place);
      frames.slice(0, MOST_FRAMES_READ).forEach((frame, depth) => {
        // Fields are set while their class is being defined, or before a constructor's first line step.
        const awaitsFields = [frame, frames[depth - 1]].some((each) => /^<.*_initializer>$/.test(each?.name));
        count += awaitsFields ? 0 : compareFrame(step.frames[depth], frame, lines, `${place}, frame ${depth}`);
      });
    });
    return count;
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

async function main([loopscope, ...programs]) {
  for (const program of programs) {
    await checkVariables(loopscope, program).then((count) => {
      console.log(`${program}: ${count} values agree`);
    }, (error) => {
      console.log(`${program}: ${error.message.slice(0, 1000)}`);
      process.exitCode = 1;
    });
  }
}

module.exports = checkVariables;
if (require.main === module) main(process.argv.slice(2));
