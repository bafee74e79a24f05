// Hands Node's hooks to the probe, and does for it the few things that only JavaScript can.
//
// Whatever runs after attach() runs beside the program, which may have replaced any method, getter
// or iterator. So it calls only what is taken here, and reads only properties known to be own.
'use strict';

const { apply, defineProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
const { process, Proxy, JSON: { parse }, Object: { hasOwn }, Symbol: { dispose } } = globalThis;
const { isProxy } = require('util').types;
const { hasUncaughtExceptionCaptureCallback } = process;
const { startsWith } = String.prototype;
const { toString: symbolToString } = Symbol.prototype;
const stackGetter = getOwnPropertyDescriptor(new Error(), 'stack').get;
const domGetters = gettersOfDomException();
const PROCESS_EVENTS = {
  __proto__: null,
  exit: true,
  beforeExit: true,
  uncaughtException: true,
  uncaughtExceptionMonitor: true,
  unhandledRejection: true,
  rejectionHandled: true,
};

let probe;
let hooksWrapMicrotasks; // in three frames that would not be there without them
const idKeys = { __proto__: null, length: 0 }; // of timers and of immediates
const privateKeys = { __proto__: null }; // Node's, by how they print
const channels = []; // Node 18 holds them only weakly

function gettersOfDomException() {
  const lazy = getOwnPropertyDescriptor(globalThis, 'DOMException');
  const getter = (key) => getOwnPropertyDescriptor(DOMException.prototype, key).get;
  const getters = { __proto__: null, name: getter('name'), message: getter('message') };
  defineProperty(globalThis, 'DOMException', lazy);
  return getters;
}

// What object[key] would give, unless getting it would run any of the program's code.
function peek(object, key) {
  if (typeof object !== 'object' && typeof object !== 'function') return undefined;
  for (let owner = object; owner !== null && !isProxy(owner); owner = getPrototypeOf(owner)) {
    const found = getOwnPropertyDescriptor(owner, key);
    if (found === undefined) continue;
    if (hasOwn(found, 'value')) return found.value;
    const { get } = found;
    return get && (get === stackGetter || get === domGetters[key]) ? apply(get, object, []) : undefined;
  }
  return undefined;
}

// The same, for a property that Node keeps under a symbol of its own.
function peekPrivate(object, printed) {
  if (privateKeys[printed] === undefined && typeof object === 'object' && object !== null && !isProxy(object)) {
    const keys = ownKeys(object);
    for (let i = 0; i < keys.length; i++) {
      if (typeof keys[i] === 'symbol' && apply(symbolToString, keys[i], []) === printed) privateKeys[printed] = keys[i];
    }
  }
  return privateKeys[printed] && peek(object, privateKeys[printed]);
}

function reportChanges(owner, key, isMethod) {
  if (!hasOwn(owner, key)) return;
  owner[key] = new Proxy(owner[key], {
    __proto__: null,
    apply(original, receiver, args) {
      const result = apply(original, receiver, args);
      if (isMethod || args.length > 0) probe.timerChanged(isMethod ? receiver : args[0]);
      return result;
    },
  });
}

const forProbe = {
  __proto__: null,
  peek,

  ranScript: () => peek(process, 'mainModule') !== undefined,

  ownerOf: (handle) => peekPrivate(handle, 'Symbol(owner_symbol)'),

  // Beneath TLS, if there is that.
  handleOf(socket) {
    const handle = peekPrivate(socket, 'Symbol(kHandle)');
    return peek(handle, '_parent') ?? handle;
  },

  // For one added with once(), the function that was passed.
  listenersOf(name, emitter = process) {
    const found = peek(peek(emitter, '_events'), name);
    const listeners = { __proto__: null };
    const count = typeof found === 'function' ? 1 : peek(found, 'length') ?? 0;
    for (let i = 0; i < count; i++) {
      const listener = typeof found === 'function' ? found : peek(found, i);
      listeners[i] = peek(listener, 'listener') ?? listener;
    }
    return listeners;
  },

  // The probe tries its breakpoints, and its reading of variables, where this returns.
  // eslint-disable-next-line no-unused-vars
  trial(given, second, third, fourth, fifth) {
    const own = given + 1;
    const shared = this.trial;
    return own && (() => shared);
  },

  *generator() {},

  catches() {
    try {
      throw 0;
    } catch {
      // The probe finds where V8 notes this handler.
    }
  },

  promiseThen: Promise.prototype.then,

  // Returns the class's own hasRef.
  watchTimerClass(timer, asyncId) {
    const keys = ownKeys(timer);
    for (let i = keys.length - 1; i >= 0; i--) {
      if (typeof keys[i] === 'symbol' && timer[keys[i]] === asyncId) idKeys[idKeys.length] = keys[i];
    }
    idKeys.length += 1;
    const prototype = getPrototypeOf(timer);
    const methods = ['refresh', 'ref', 'unref', 'close', dispose];
    for (let i = 0; i < methods.length; i++) reportChanges(prototype, methods[i], true);
    return prototype.hasRef;
  },

  timerId(timer) {
    if (typeof timer === 'string' || typeof timer === 'number') return +timer;
    return peek(timer, idKeys[0]) ?? peek(timer, idKeys[1]);
  },

  // An error's stack as text. One that has yet to be formatted is thrown, as call sites.
  stackOf(error) {
    try {
      return peek(error, 'stack');
    } catch (sites) {
      let text = '';
      for (let i = 0; i < sites.length; i++) {
        text += `\n at ${sites[i].getFileName()}:${sites[i].getLineNumber()}:${sites[i].getColumnNumber()}`;
      }
      return text;
    }
  },

  removeOwnFrames(sites) {
    let kept = 0;
    for (let i = 0; i < sites.length; i++) {
      const file = sites[i].getFileName() ?? '';
      const name = apply(startsWith, file, ['node:']) ? sites[i].getFunctionName() : '';
      if (hooksWrapMicrotasks && name === 'runMicrotask' && kept >= 2) kept -= 2;
      else if (file !== __filename && name !== 'callbackTrampoline') sites[kept++] = sites[i];
    }
    sites.length = kept;
  },
};

// Beneath inspector.Session, which is an EventEmitter and calls toJSON.
function connectToInspector() {
  // Under --pending-deprecation, process.binding is a wrapper that warns and inherits from it.
  const inner = getPrototypeOf(process.binding);
  const { Connection } = (inner === Function.prototype ? process.binding : inner)('inspector');
  let answer;
  const connection = new Connection((text) => {
    const message = parse(text);
    if (hasOwn(message, 'id')) answer = peek(message, 'result');
    else if (message.method === 'Debugger.scriptParsed') probe.scriptParsed(message.params);
  });
  // In Node 18 it is an asynchronous resource. With the id 0, the program's hooks do not hear of it.
  connection.asyncReset?.({}, 0);
  const { dispatch } = connection;
  forProbe.ask = (request) => {
    answer = undefined;
    apply(dispatch, connection, [request]);
    return answer;
  };
}

function watchProcessEvents() {
  const prototype = getPrototypeOf(process);
  const inherited = getPrototypeOf(prototype);
  function emit(name, ...args) {
    const isNodes = typeof name === 'string' && PROCESS_EVENTS[name]
      && probe.processEvent(name, args.length > 0 ? args[0] : undefined, args.length > 1 ? args[1] : undefined);
    const result = apply(inherited.emit, this, arguments);
    if (isNodes) probe.processEventEnd(name, hasUncaughtExceptionCaptureCallback());
    return result;
  }
  defineProperty(prototype, 'emit', { value: emit, writable: true, configurable: true });
}

function watchRequests() {
  const { channel } = require('diagnostics_channel');
  const listeners = {
    'http.server.request.start': ({ socket, request }) => probe.request(socket, peek(request, 'method'), peek(request, 'url'), true),
    'http.server.response.finish': ({ socket }) => probe.requestEnd(socket),
    'http.client.request.start': ({ request }) => probe.request(peek(request, 'socket'), peek(request, 'method'), peek(request, 'path')),
    'undici:client:sendHeaders': ({ socket, request }) => probe.request(socket, peek(request, 'method'), peek(request, 'path')),
  };
  for (const name of ownKeys(listeners)) channels[channels.push(channel(name)) - 1].subscribe(listeners[name]);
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

// Before Node 24 the callback is always wrapped, in an AsyncResource. A later one is tried, and
// stopped before that resource takes an async id. If it makes none, it has queued a job.
function queuesBareMicrotask() {
  if (parseInt(process.versions.node, 10) < 24) return false;
  const { prototype } = require('async_hooks').AsyncResource;
  const inherited = getPrototypeOf(prototype);
  Object.setPrototypeOf(prototype, new Proxy(inherited, { set: () => false }));
  try {
    queueMicrotask(() => {});
    return true;
  } catch {
    return false;
  } finally {
    Object.setPrototypeOf(prototype, inherited);
  }
}

function attach() {
  const addon = { exports: {} };
  process.dlopen(addon, process.env.LOOPSCOPE_PROBE);
  probe = addon.exports;
  if (!probe.start) return;
  const timers = require('timers');
  for (const name of ['clearTimeout', 'clearInterval', 'clearImmediate']) {
    reportChanges(timers, name, false);
    globalThis[name] = timers[name];
  }
  if (process.features.inspector) forProbe.connect = connectToInspector;
  watchProcessEvents();
  watchRequests();
  hooksWrapMicrotasks = queuesBareMicrotask();
  enableAsyncHooks();
  probe.start(forProbe, __filename, process.argv[1], hooksWrapMicrotasks ? 1 : 0);
}

delete require.cache[__filename];
// It is on the command line if NODE_OPTIONS had to be left for an env file to set.
if (process.execArgv[0] === `--require=${__filename}`) process.execArgv.shift();
// Workers inherit the preload, but by then the probe has removed this variable.
if (process.env.LOOPSCOPE_PROBE) attach();
