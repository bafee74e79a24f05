// Gives a browser's snippet the globals of an empty page in jsdom.
'use strict';

// jsdom would wrap these in functions of its own, behind which the snippet's would be hidden.
const NODES_OWN = ['console', 'queueMicrotask', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'];
// Node has some of these too, but jsdom's objects take only jsdom's.
const JSDOMS_OWN = ['Event', 'EventTarget', 'CustomEvent', 'navigator', 'localStorage', 'sessionStorage'];

// Parsing queues jsdom's job for mutation observers, which would then take the snippet's first changes
// ahead of their turn. So a change is made first, and its job kept back and run before the snippet.
function makeWindow() {
  const { JSDOM } = require('jsdom');
  let notifyObservers;
  function beforeParse({ document }) {
    const { resolve } = Promise;
    Promise.resolve = () => ({ then: (job) => (notifyObservers = job) });
    document.createElement('p').append('');
    Promise.resolve = resolve;
  }
  const { window } = new JSDOM('<!DOCTYPE html>', { url: 'http://localhost/', pretendToBeVisual: true, beforeParse });
  notifyObservers?.();
  return window;
}

function install() {
  const window = makeWindow();
  for (const name of NODES_OWN) window[name] = globalThis[name];
  const methods = Object.keys(window.EventTarget.prototype);
  for (const name of [...Object.getOwnPropertyNames(window), ...methods]) {
    if (name.startsWith('_') || (name in globalThis && !JSDOMS_OWN.includes(name))) continue;
    Object.defineProperty(globalThis, name, {
      get: () => window[name],
      set(value) {
        Reflect.set(window, name, value);
      },
      configurable: true,
    });
  }
}

delete require.cache[__filename];
if (require('worker_threads').isMainThread) install();
