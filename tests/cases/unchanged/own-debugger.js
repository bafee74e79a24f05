const session = new (require('inspector').Session)();
let pauses = 0;
session.connect();
session.on('Debugger.paused', () => { pauses++; session.post('Debugger.resume'); });
session.post('Debugger.enable');
debugger; // eslint-disable-line no-debugger
session.disconnect();
console.log(pauses);
