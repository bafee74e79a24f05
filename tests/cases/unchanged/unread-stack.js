// An error that is handled, and whose stack nobody reads, is never formatted.
Error.prepareStackTrace = () => { console.log('formatted'); return 'own'; };
process.on('uncaughtException', (error) => setImmediate(() => console.log(error.stack)));
setImmediate(() => { console.log('first'); require('path').isAbsolute.call(null, '/'); Reflect.ownKeys(1); });
