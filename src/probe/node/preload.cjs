// Hands Node's hooks to the probe, and does for it the few things that only JavaScript can.
'use strict';

const { apply, defineProperty, getPrototypeOf, ownKeys } = Reflect;
const PROCESS_EVENTS = new Set([
  'exit', 'beforeExit', 'uncaughtException', 'uncaughtExceptionMonitor',
  'unhandledRejection', 'rejectionHandled',
]);
// Setting a breakpoint takes longer the more its function has and the longer its script is.
const POSITIONS_PER_FUNCTION = 400;
const POSITIONS_PER_SCRIPT = 20000;
const POSITIONS_TIMES_LENGTH = 4e9;
const PAGE = 1000; // of positions, as V8 lists them

let probe;
let ask;
const breakpoints = [];
const idKeys = [];

function watchScript({ scriptId, url, length, isModule, executionContextAuxData }) {
  if (!executionContextAuxData?.isDefault || !probe.isUsersScript(url)) return;
  if (!isModule) probe.scriptCompiled();
  const keyOf = (place) => `${place.lineNumber}:${place.columnNumber}`;
  const most = Math.min(POSITIONS_PER_SCRIPT, POSITIONS_TIMES_LENGTH / length);
  const placesFrom = (start, restrictToFunction, wanted) => {
    const page = ask('getPossibleBreakpoints', { start, restrictToFunction })?.locations ?? [];
    if (page.length < PAGE || wanted <= PAGE) return page;
    return page.concat(placesFrom(page.pop(), restrictToFunction, wanted - PAGE));
  };
  const seen = new Set();
  for (const first of placesFrom({ scriptId, lineNumber: 0, columnNumber: 0 }, false, most)) {
    if (seen.has(keyOf(first)) || seen.size > most) continue;
    const places = [first, ...placesFrom(first, true, most)]
      .filter((place) => !seen.has(keyOf(place)) && seen.add(keyOf(place)));
    const watched = places.slice(0, POSITIONS_PER_FUNCTION);
    const number = probe.addFunction(places.length, watched.length, length);
    breakpoints[number] = watched.map((location) => ask('setBreakpoint', {
      location,
      condition: `loopscope$line(${number},${location.type !== undefined})`,
    }));
  }
}

function reportChanges(owner, key, targetOf) {
  if (typeof owner[key] !== 'function') return;
  owner[key] = new Proxy(owner[key], {
    apply(original, receiver, args) {
      const result = apply(original, receiver, args);
      const target = targetOf(receiver, args);
      const id = typeof target === 'string' || typeof target === 'number'
        ? Number(target)
        : target?.[idKeys[0]] ?? target?.[idKeys[1]];
      probe.timerChanged(id, target);
      return result;
    },
  });
}

const forProbe = {
  startLineSteps() {
    const session = new (require('inspector').Session)();
    session.connect();
    ask = (method, params) => {
      let answer;
      session.post(`Debugger.${method}`, params, (error, result) => { answer = result; });
      return answer;
    };
    // A lexical global, unlike a property of globalThis, cannot be found by reflection.
    const declaration = 'let loopscope$line; (f) => { loopscope$line = f; }';
    require('vm').runInThisContext(declaration)(probe.line);
    session.on('Debugger.scriptParsed', ({ params }) => probe.aside(watchScript, params));
    session.on('Debugger.paused', () => ask('resume')); // a `debugger` statement
    ask('enable');
  },

  stopLineSteps(number) {
    for (const breakpoint of breakpoints[number]) ask('removeBreakpoint', breakpoint);
  },

  watchTimerClass(timer, asyncId) {
    idKeys.push(ownKeys(timer).find((key) => typeof key === 'symbol' && timer[key] === asyncId));
    for (const key of ['refresh', 'ref', 'unref', 'close', Symbol.dispose]) {
      reportChanges(getPrototypeOf(timer), key, (receiver) => receiver);
    }
  },

  ranScript: () => process.mainModule !== undefined,

  describeError: (error) => (require('util').types.isNativeError(error)
    ? `${error.name}: ${error.message}`
    : require('util').inspect(error, { customInspect: false })),

  withoutOwnFrames(sites) {
    const isOurs = (site) => site.getFileName() === __filename
      || (site.getFunctionName() === 'callbackTrampoline' && /^node:/.test(site.getFileName()));
    const kept = sites.filter((site) => !isOurs(site));
    // Since Node 24 queueMicrotask wraps its callback in three frames only if a hook is enabled.
    if (!`${queueMicrotask}`.includes('enabledHooksExist')) return kept;
    const runner = kept.findIndex((site) => site.getFunctionName() === 'runMicrotask');
    if (runner >= 2) kept.splice(runner - 2, 3);
    return kept;
  },
};

function watchProcessEvents() {
  const prototype = getPrototypeOf(process);
  const inherited = getPrototypeOf(prototype);
  function emit(name, ...args) {
    const isStep = PROCESS_EVENTS.has(name)
      && probe.processEvent(name, process.listeners(name), args[0]);
    const result = apply(inherited.emit, this, arguments);
    if (isStep) probe.processEventEnd();
    return result;
  }
  defineProperty(prototype, 'emit', { value: emit, writable: true, configurable: true });
}

// Enabling async_hooks would also tag every promise, which the program could see.
function enableAsyncHooks() {
  const { promiseHooks } = require('v8');
  const { createHook } = promiseHooks;
  promiseHooks.createHook = () => () => {};
  const { init, before, after } = probe;
  require('async_hooks').createHook({ init, before, after }).enable();
  promiseHooks.createHook = createHook;
}

function attach() {
  const addon = { exports: {} };
  const preloaded = process.env.LD_PRELOAD.split(':');
  process.dlopen(addon, preloaded.find((path) => path.endsWith('/probe-node.so')));
  probe = addon.exports;
  if (!probe.start) return;
  const timers = require('timers');
  for (const name of ['clearTimeout', 'clearInterval', 'clearImmediate']) {
    reportChanges(timers, name, (receiver, [timer]) => timer);
    globalThis[name] = timers[name];
  }
  watchProcessEvents();
  enableAsyncHooks();
  probe.start(forProbe, __filename, process.argv[1]);
}

delete require.cache[__filename];
// Workers inherit the preload, but by then the probe has removed this variable.
if (process.env.LOOPSCOPE_CHANNEL) attach();
