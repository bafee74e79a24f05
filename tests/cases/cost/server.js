// Makes N requests to its own server.
const http = require('http');

const agent = new http.Agent({ keepAlive: true });
const server = http.createServer(async (request, response) => {
  await null;
  response.end('hi');
}).listen(0, '127.0.0.1', async () => {
  const options = { host: '127.0.0.1', port: server.address().port, agent };
  for (let i = 0; i < Number(process.argv[2]); i++) {
    await new Promise((done) => http.get(options, (response) => response.resume().on('end', done)));
  }
  agent.destroy();
  server.close();
});
