const code = 'class A { m() { return late; } #x; }\ntry { new A().m(); } catch (e) { log(e.message); }\nlet late;';
require('vm').runInNewContext(code, { log: console.log }, { filename: `${__filename}.inner.js` });
