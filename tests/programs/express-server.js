const express = require('express');
const http = require('node:http');

const app = express();
app.get('/', function greet(request, response) {
  setImmediate(function reply() { response.send('hello'); });
});
const server = app.listen(0, '127.0.0.1', function ask() {
  http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, function receive(response) {
    response.on('data', function print(body) { console.log(`${body}`); });
    response.on('end', function finish() { server.close(); });
  });
});
