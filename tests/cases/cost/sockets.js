// Opens N connections to its own server, has each echo a byte, and closes them all.
const net = require('net');

const count = Number(process.argv[2]);
const clients = [];
let echoed = 0;

function onEcho() {
  if (++echoed < count) return;
  clients.forEach((client) => client.destroy());
  server.close();
}

function connect() {
  if (clients.length < count) clients.push(net.connect(server.address().port, '127.0.0.1', connect));
  else for (const client of clients) client.on('data', onEcho).write('x');
}

const server = net.createServer((socket) => socket.pipe(socket)).listen({ port: 0, host: '127.0.0.1', backlog: 4096 }, connect);
