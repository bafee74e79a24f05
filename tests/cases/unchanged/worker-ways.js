// Each way in which a worker can start, talk and end.
const { Worker, SHARE_ENV, MessageChannel, receiveMessageOnPort } = require('worker_threads');
const { once } = require('events');

const HEAD = 'const { Worker, parentPort, workerData, receiveMessageOnPort } = require("worker_threads");';
async function run(name, code, options, talk) {
  const worker = new Worker(HEAD + code, { eval: true, ...options });
  const heard = [];
  worker.on('message', (message) => heard.push(message)).on('error', (error) => heard.push(error.code ?? error.message));
  talk?.(worker);
  console.log(name, await new Promise((done) => worker.on('exit', done)), heard);
}

(async () => {
  await run('throws', 'setTimeout(() => { throw new Error("no"); })');
  await run('rejects', 'Promise.reject(new Error("no"))');
  await run('exits', 'setImmediate(() => process.exit(3)); setInterval(() => {}, 1000)');
  await run('spins', 'parentPort.postMessage(1); for (;;);', {}, (worker) => worker.on('message', () => setTimeout(() => worker.terminate(), 50)));
  await run('overflows', '(function deep() { deep(); })()', { resourceLimits: { stackSizeMb: 1 } });
  await run('runs out', 'for (const all = [];;) all.push(new Array(1e5).fill(all))', { resourceLimits: { maxOldGenerationSizeMb: 32 } });
  await run('nests', 'new Worker("process.exitCode = 2", { eval: true }).on("exit", (code) => parentPort.postMessage(code))');
  await run('shares', 'process.env.SHARED = "yes"', { env: SHARE_ENV });
  await run('takes', 'Atomics.wait(workerData, 0, 0); parentPort.postMessage(receiveMessageOnPort(parentPort))', { workerData: new Int32Array(new SharedArrayBuffer(4)).fill(1) });
  const { port1, port2 } = new MessageChannel();
  await run('hands over', 'workerData.postMessage(7)', { workerData: port2, transferList: [port2] });
  const module = new Worker(new URL('data:text/javascript,await null; process.exitCode = 4'));
  console.log(process.env.SHARED, receiveMessageOnPort(port1), await once(module, 'exit'), module.constructor === Worker, Worker.name, Worker.length);
  try {
    module.postMessage(() => {});
    new Worker('./absent', { execArgv: ['--nonsense'] });
  } catch (error) {
    console.log(error.message);
  }
})();
