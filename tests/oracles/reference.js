// A reference model that shares nothing with loopscope: promises as ECMA-262 specifies them, under
// the queues that Node documents. It runs a generated program and returns its steps.
'use strict';

// The promises that these make directly are the engine's own, which no program can get hold of.
let isEnginesOwn = false;
function enginesOwn(make) {
  isEnginesOwn = true;
  const result = make();
  isEnginesOwn = false;
  return result;
}

function promiseClass(enqueue, waiting, onSettled) {
  return class Promise {
    state = 'pending';
    reactions = [];
    isEnginesOwn = isEnginesOwn;

    constructor(executor) {
      isEnginesOwn = false;
      this.resolveWith(executor);
    }

    resolveWith(executor) {
      let isResolved = false;
      const once = (act) => (value) => {
        if (isResolved) return;
        isResolved = true;
        act(value);
      };
      const reject = once((reason) => this.settle('rejected', reason));
      const resolve = once((value) => {
        if (typeof value?.then !== 'function') this.settle('fulfilled', value);
        else enqueue({ run: () => this.resolveWith((...settlers) => (value instanceof Promise
          ? enginesOwn(() => value.then(...settlers)) : value.then(...settlers))) });
      });
      try {
        executor(resolve, reject);
      } catch (error) {
        reject(error);
      }
    }

    settle(state, value) {
      Object.assign(this, { state, value });
      if (!this.isEnginesOwn) onSettled(this);
      for (const job of this.reactions.splice(0)) {
        waiting.delete(job);
        enqueue(job);
      }
    }

    // PerformPromiseThen.
    react(onFulfilled, onRejected) {
      const job = { run: () => (this.state === 'fulfilled' ? onFulfilled : onRejected)(this.value) };
      if (this.state !== 'pending') return enqueue(job);
      waiting.add(job);
      return this.reactions.push(job);
    }

    then(onFulfilled, onRejected) {
      return new this.constructor((resolve, reject) => {
        const guard = (handler, otherwise) => (value) => {
          try {
            return handler ? resolve(handler(value)) : otherwise(value);
          } catch (error) {
            return reject(error);
          }
        };
        this.react(guard(onFulfilled, resolve), guard(onRejected, reject));
      });
    }

    catch(onRejected) {
      return this.then(undefined, onRejected);
    }

    finally(act) {
      const after = (outcome) => this.constructor.wrap(act(), outcome);
      return this.then((value) => after(() => value), (reason) => after(() => { throw reason; }));
    }

    static resolve(value) {
      return value?.constructor === this ? value : new this((resolve) => resolve(value));
    }

    static wrap(value, ...handlers) {
      const promise = enginesOwn(() => this.resolve(value));
      return enginesOwn(() => promise.then(...handlers));
    }

    static reject(reason) {
      return new this((resolve, reject) => reject(reason));
    }

    // An element whose state has no way to be kept decides at once.
    static combine(values, keepers, finish) {
      return new this((resolve, reject) => {
        const kept = [];
        let left = values.length;
        values.forEach((value, index) => {
          const counter = (keep) => keep && ((outcome) => {
            kept[index] = keep(outcome);
            if (--left === 0) (finish ? reject(finish(kept)) : resolve(kept));
          });
          this.wrap(value, counter(keepers.fulfilled) ?? resolve, counter(keepers.rejected) ?? reject);
        });
      });
    }

    static all(values) { return this.combine(values, { fulfilled: (value) => value }); }
    static race(values) { return this.combine(values, {}); }

    static any(values) {
      return this.combine(values, { rejected: (reason) => reason }, (all) => new AggregateError(all, 'All promises were rejected'));
    }

    static allSettled(values) {
      return this.combine(values, {
        fulfilled: (value) => ({ status: 'fulfilled', value }),
        rejected: (reason) => ({ status: 'rejected', reason }),
      });
    }
  };
}

function asyncForms(Promise) {
  // Runs a generator until it gives a value or ends. Giving a value awaits it first.
  function drive(generator, resolve, reject, method = 'next', input = undefined) {
    let result;
    try {
      result = generator[method](input);
    } catch (error) {
      return reject(error);
    }
    if (result.done) return resolve(result);
    const gives = 'given' in result.value;
    return enginesOwn(() => Promise.resolve(gives ? result.value.given : result.value.awaited)).react(
      (value) => (gives ? resolve({ value }) : drive(generator, resolve, reject, 'next', value)),
      (reason) => drive(generator, resolve, reject, 'throw', reason),
    );
  }

  function fromSyncIterator(iterator) {
    const next = () => enginesOwn(() => new Promise((resolve, reject) => {
      const { value, done } = iterator.next();
      enginesOwn(() => Promise.resolve(value)).react(() => resolve({ done }), reject);
    }));
    return { next };
  }

  return {
    asyncCall: (body) => new Promise((resolve, reject) => drive(body(), ({ value }) => resolve(value), reject)),
    asyncGenerator(body) {
      const generator = body();
      return { next: () => enginesOwn(() => new Promise((resolve, reject) => drive(generator, resolve, reject))) };
    },
    *forAwait(source, body) {
      const iterator = Array.isArray(source) ? fromSyncIterator(source.values()) : source;
      while (!(yield { awaited: iterator.next() }).done) yield* body();
    },
  };
}

// Each step is { job, queue, phase, stdout, settled, queues, waiting }, the last two holding jobs.
// Returns null for a program whose order is not fixed.
function run(source) {
  const queues = { nextTick: [], promise: [], timers: [], check: [] };
  const waiting = new Set();
  const steps = [];
  let phase = 'main';
  let stdout;
  let settled;
  let isRacy = false;

  const adder = (name) => (callback, ...rest) => {
    // Versions of Node and libuv differ on whether such a timer runs in the same pass.
    isRacy ||= name === 'timers' && phase === 'timers';
    const job = { run: () => callback(...rest) };
    queues[name].push(job);
    return job;
  };
  const remover = (name) => (job) => { queues[name] = queues[name].filter((other) => other !== job); };
  const Promise = promiseClass((job) => queues.promise.push(job), waiting, (promise) => settled.push(promise));
  const globals = {
    Promise,
    ...asyncForms(Promise),
    console: { log: (text) => { stdout += `${text}\n`; } },
    process: { nextTick: adder('nextTick'), on() {} },
    Atomics: { wait() {} },
    queueMicrotask: adder('promise'),
    setImmediate: adder('check'),
    setTimeout: adder('timers'),
    clearImmediate: remover('check'),
    clearTimeout: remover('timers'),
  };

  function step(queue, job) {
    stdout = '';
    settled = [];
    job.run();
    const contents = Object.entries(queues).map(([name, jobs]) => [name, [...jobs]]);
    steps.push({ job, queue, phase, stdout, settled, queues: Object.fromEntries(contents), waiting: [...waiting] });
  }

  function drain() {
    while (queues.nextTick.length + queues.promise.length > 0) {
      for (const name of ['nextTick', 'promise']) {
        while (queues[name].length > 0) step(name, queues[name].shift());
      }
    }
  }

  step('main', { run: () => new Function(...Object.keys(globals), source)(...Object.values(globals)) });
  drain();
  while (queues.timers.length + queues.check.length > 0) {
    for (phase of ['timers', 'check']) {
      const due = new Set(queues[phase]);
      while (due.has(queues[phase][0])) {
        step(phase, queues[phase].shift());
        drain();
      }
    }
  }
  return isRacy ? null : steps;
}

module.exports = run;
