// Hands Node's hooks to the probe, and does for it the few things that only JavaScript can.
//
// Whatever runs after attach() runs beside the program, which may have replaced any method, getter
// or iterator. So it calls only what is taken here, and reads only properties known to be own.
'use strict';

const { apply, construct, defineProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
const { process, Proxy, Array: { isArray, prototype: { concat } }, JSON: { parse, stringify }, Object: { hasOwn }, Symbol: { dispose } } = globalThis;
const { isProxy } = require('util').types;
const threads = require('worker_threads');
const { env: ownEnv, hasUncaughtExceptionCaptureCallback } = process;
const { includes, startsWith } = String.prototype;
const { toString: symbolToString } = Symbol.prototype;
const stackGetter = getOwnPropertyDescriptor(new Error(), 'stack').get;
const domGetters = gettersOfDomException();
const RECEIVED = 1;
const TO_PARENT = 2;
const SAVED_OPTIONS = 'LOOPSCOPE_SAVED_NODE_OPTIONS';
const PROCESS_EVENTS = {
  __proto__: null,
  exit: true,
  beforeExit: true,
  uncaughtException: true,
  uncaughtExceptionMonitor: true,
  unhandledRejection: true,
  rejectionHandled: true,
};

const major = parseInt(process.versions.node, 10);
const hasChannel = threads.isMainThread && hasOwn(process, 'send');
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
function peekPrivate(object, printed, known = privateKeys) {
  if (known[printed] === undefined && typeof object === 'object' && object !== null && !isProxy(object)) {
    const keys = ownKeys(object);
    for (let i = 0; i < keys.length; i++) {
      if (typeof keys[i] === 'symbol' && apply(symbolToString, keys[i], []) === printed) known[printed] = keys[i];
    }
  }
  return known[printed] && peek(object, known[printed]);
}

// Has `before` or `after` called around each call of a method, with its receiver and its arguments.
function watchCalls(owner, key, before, after) {
  const isOwn = hasOwn(owner, key);
  const value = new Proxy(owner[key], {
    __proto__: null,
    apply(original, receiver, args) {
      before?.(receiver, args);
      const result = apply(isOwn ? original : getPrototypeOf(owner)[key], receiver, args);
      after?.(receiver, args);
      return result;
    },
  });
  defineProperty(owner, key, { __proto__: null, value, writable: true, configurable: true });
}

function reportChanges(owner, key, isMethod) {
  if (!hasOwn(owner, key)) return;
  watchCalls(owner, key, undefined, (receiver, args) => {
    const timer = isMethod ? receiver : args.length > 0 && args[0];
    const id = typeof timer === 'string' || typeof timer === 'number' ? +timer : peek(timer, idKeys[0]) ?? peek(timer, idKeys[1]);
    if (id !== undefined) probe.timerChanged(id, timer);
  });
}

const forProbe = {
  __proto__: null,
  peek,

  nativeTypes: () => ownKeys(require('async_hooks').asyncWrapProviders),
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
    // Parsing the news of Node's own scripts would bring the program's first collection forward.
    if (apply(includes, text, ['"embedderName":"node:'])) return;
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
    if (name === 'message' && hasChannel) probe.message(0, 0, RECEIVED);
    const isNodes = typeof name === 'string' && PROCESS_EVENTS[name]
      && probe.processEvent(name, args.length > 0 ? args[0] : undefined, args.length > 1 ? args[1] : undefined);
    const result = apply(inherited.emit, this, arguments);
    if (isNodes) probe.processEventEnd(name, hasUncaughtExceptionCaptureCallback());
    return result;
  }
  defineProperty(prototype, 'emit', { value: emit, writable: true, configurable: true });
}

function subscribe(name, listener) {
  channels[channels.push(require('diagnostics_channel').channel(name)) - 1].subscribe(listener);
}

// Later Nodes have getters for a sent request's socket and path.
function watchRequests() {
  const tell = (socket, request, url, isServed) => probe.request(socket, peek(request, 'method'), url, isServed);
  subscribe('http.server.request.start', ({ socket, request }) => tell(socket, request, peek(request, 'url'), true));
  subscribe('http.server.response.finish', ({ socket }) => probe.requestEnd(socket));
  subscribe('http.client.request.start', ({ request }) => tell(peek(request, 'socket') ?? peekPrivate(request, 'Symbol(kSocket)'),
    request, peek(request, 'path') ?? peekPrivate(request, 'Symbol(kPath)')));
  subscribe('undici:client:sendHeaders', ({ socket, request }) => tell(socket, request, peek(request, 'path')));
}

const isMessage = (name) => name === 'message' || name === 'messageerror';

// cluster's own are emitted under another name.
function isPublic(args) {
  const command = peek(peek(args, 0), 'cmd');
  return typeof command !== 'string' || !apply(startsWith, command, ['NODE_']);
}

function watchMessagesToParent() {
  const { parentPort, threadId } = threads;
  if (hasChannel) watchCalls(process, 'send', undefined, (_, args) => isPublic(args) && probe.message(0, 0, TO_PARENT));
  if (!parentPort) return;
  watchCalls(parentPort, 'postMessage', undefined, () => probe.message(0, threadId, TO_PARENT));
  watchCalls(parentPort, Symbol.for('nodejs.internal.kHybridDispatch'), (_, args) => isMessage(args[1]) && probe.message(0, threadId, RECEIVED));
  const { receiveMessageOnPort } = threads;
  threads.receiveMessageOnPort = new Proxy(receiveMessageOnPort, {
    __proto__: null,
    apply(original, receiver, args) {
      const result = apply(original, receiver, args);
      if (result && args[0] === parentPort) probe.message(0, threadId, RECEIVED);
      return result;
    },
  });
}

function watchChildClass(prototype) {
  watchCalls(prototype, 'emit', (child, args) => args[0] === 'message' && probe.message(peek(child, 'pid'), 0, RECEIVED | TO_PARENT));
  watchCalls(prototype, 'spawn', undefined, (child) => {
    if (hasOwn(child, 'send')) watchCalls(child, 'send', undefined, (_, args) => isPublic(args) && probe.message(peek(child, 'pid'), 0, 0));
  });
}

// Loading the class takes milliseconds, so that is left to the program where Node will tell of it.
function watchChildren() {
  let prototype;
  if (major < 20) watchChildClass(require('child_process').ChildProcess.prototype);
  else subscribe('child_process', ({ process: child }) => prototype ?? watchChildClass(prototype = getPrototypeOf(child)));
}

// A worker inherits the preload unless it has an environment or options of its own.
function withPreload(options) {
  const env = peek(options, 'env');
  const execArgv = peek(options, 'execArgv');
  const required = `--require=${__filename}`;
  if (isArray(execArgv)) return { __proto__: options, execArgv: apply(concat, [required], [execArgv]) };
  if (typeof env !== 'object' || env === null) return options;
  const old = env.NODE_OPTIONS;
  const added = { NODE_OPTIONS: `${stringify(required)} ${old ?? ''}`, [SAVED_OPTIONS]: old === undefined ? '' : `=${old}` };
  return { __proto__: options, env: { ...env, ...added } };
}

// Node lets a worker have options of the whole process only if its NODE_OPTIONS is its parent's.
function constructWorker(original, args, target) {
  if (args.length < 2) return construct(original, args, target);
  const options = withPreload(args[1]);
  const old = ownEnv.NODE_OPTIONS;
  const isParents = typeof old === 'string' && peek(peek(args[1], 'env'), 'NODE_OPTIONS') === old;
  if (isParents) ownEnv.NODE_OPTIONS = options.env.NODE_OPTIONS;
  try {
    return construct(original, [args[0], options], target);
  } finally {
    if (isParents) ownEnv.NODE_OPTIONS = old;
  }
}

function watchWorkers() {
  const { prototype } = threads.Worker;
  const { get } = getOwnPropertyDescriptor(prototype, 'threadId');
  const workerKeys = { __proto__: null };
  function tell(worker, flags) {
    const threadId = peekPrivate(worker, 'Symbol(kHandle)', workerKeys) && apply(get, worker, []);
    if (threadId > 0) probe.message(0, threadId, flags);
  }
  watchCalls(prototype, 'postMessage', undefined, (worker) => tell(worker, 0));
  watchCalls(prototype, 'emit', (worker, args) => isMessage(args[0]) && tell(worker, RECEIVED | TO_PARENT));
  threads.Worker = prototype.constructor = new Proxy(threads.Worker, { __proto__: null, construct: constructWorker });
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

// With a promise hook, V8 adopts another context's promise by this context's `then`, and so in the
// wrong microtask queue. It looks the method up once any promise has had a `then` of its own.
function makeV8LookUpThen() {
  Promise.resolve().then = undefined;
}

// Before Node 24 the callback is always wrapped, in an AsyncResource. A later one is tried, and
// stopped before that resource takes an async id. If it makes none, it has queued a job.
function queuesBareMicrotask() {
  if (major < 24) return false;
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
  try {
    process.dlopen(addon, process.env.LOOPSCOPE_PROBE ?? 'probe-node.so');
  } catch (error) {
    if (process.env.LOOPSCOPE_PROBE) throw error; // any other than the target runs unwatched
  }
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
  watchMessagesToParent();
  watchChildren();
  watchWorkers();
  hooksWrapMicrotasks = queuesBareMicrotask();
  const scope = threads.isMainThread ? 0 : require('async_hooks').executionAsyncId();
  makeV8LookUpThen();
  enableAsyncHooks();
  const script = '_eval' in process ? '' : process.argv[1];
  probe.start(forProbe, __filename, script, hooksWrapMicrotasks ? 1 : 0, threads.threadId, scope,
    hasChannel ? peekPrivate(process, 'Symbol(kChannelHandle)') : threads.parentPort);
}

delete require.cache[__filename];
// It is on the command line of some workers, and if NODE_OPTIONS had to be left for an env file to set.
if (process.execArgv[0] === `--require=${__filename}`) process.execArgv.shift();
if (!threads.isMainThread && SAVED_OPTIONS in process.env) {
  if (process.env[SAVED_OPTIONS]) process.env.NODE_OPTIONS = process.env[SAVED_OPTIONS].slice(1);
  else delete process.env.NODE_OPTIONS;
  delete process.env[SAVED_OPTIONS];
}
// The thread in which Node runs a loader's hooks has no parentPort, or says what it is.
if (threads.isMainThread || (threads.parentPort && !threads.isInternalThread)) attach();

// By this name it stays out of the program's report of coverage.
//# sourceURL=loopscope:preload
