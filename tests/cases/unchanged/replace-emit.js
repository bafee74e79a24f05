// The probe never hears of the exit.
process.emit = require('events').prototype.emit;
process.on('exit', () => console.log('exit'));
setTimeout(() => console.log('done'), 1);
