// Runs a program under an ordinary inspector session that pauses at every position, and writes what
// it finds there. Usage: node pauses.js PROGRAM OUTPUT
'use strict';

const fs = require('node:fs');
const { Session } = require('node:inspector');
const { pathToFileURL } = require('node:url');
const { expectedPreview } = require('./previews');

const POSITIONS_PER_ANSWER = 1000;
const WRAPPER = ['exports', 'require', 'module', '__filename', '__dirname'];
const [program, output] = process.argv.slice(2);
const session = new Session();
const pauses = [];
let programId;

function ask(method, parameters) {
  let answer;
  session.post(method, parameters, (error, result) => { answer = error ? { error } : result; });
  return answer;
}

function previewOf({ objectId, unserializableValue, value }) {
  if (!objectId) return unserializableValue ?? expectedPreview(value);
  ask('Runtime.callFunctionOn', { objectId, functionDeclaration: 'function () { "use strict"; globalThis.taken = this; }' });
  return expectedPreview(globalThis.taken);
}

function describeFrame(frame) {
  const variables = {};
  for (const scope of frame.scopeChain.filter(({ type }) => type !== 'global' && type !== 'with')) {
    for (const { name, value } of ask('Runtime.getProperties', { objectId: scope.object.objectId, ownProperties: true }).result) {
      if (!Object.hasOwn(variables, name) && !WRAPPER.includes(name) && !name.startsWith('#')) {
        variables[name] = value ? previewOf(value) : null;
      }
    }
  }
  const result = frame.returnValue && previewOf(frame.returnValue);
  return { name: frame.functionName, line: frame.location.lineNumber + 1, variables, hasScopes: frame.scopeChain.length > 0, this: previewOf(frame.this), return: result };
}

session.connect();
session.on('Debugger.scriptParsed', ({ params: { scriptId, url } }) => {
  if (url !== pathToFileURL(program).href) return;
  programId = scriptId;
  for (let start = { scriptId, lineNumber: 0, columnNumber: 0 }; ;) {
    const { locations } = ask('Debugger.getPossibleBreakpoints', { start });
    for (const location of locations) ask('Debugger.setBreakpoint', { location });
    if (locations.length < POSITIONS_PER_ANSWER) break;
    start = { ...locations.at(-1), columnNumber: locations.at(-1).columnNumber + 1 };
  }
});
session.on('Debugger.paused', ({ params: { callFrames } }) => {
  const frames = callFrames.filter(({ location }) => location.scriptId === programId);
  pauses.push({ column: frames[0].location.columnNumber + 1, frames: frames.map(describeFrame) });
});
ask('Debugger.enable');
process.on('exit', () => fs.writeFileSync(output, JSON.stringify(pauses)));
if (program.endsWith('.mjs')) import(pathToFileURL(program));
else require(program);
