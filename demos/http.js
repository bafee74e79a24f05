/// Title: A small HTTP exchange
/// A server and its client share one loop. Each waits in poll for the other's
/// bytes, and Node's own ticks carry them the last of the way.
/// View: phases
/// Prints: listening | request for /hello | status 200 | body hi
/// Moral: Between requests, a server is just a loop asleep in poll.

const http = require('node:http');

const server = http.createServer(function serve(request, response) {
  console.log('request for', request.url);
  response.end('hi');
});
server.listen(0, '127.0.0.1', function ask() {
  console.log('listening');
  const url = `http://127.0.0.1:${server.address().port}/hello`;
  http.get(url, { agent: false }, function receive(response) {
    console.log('status', response.statusCode);
    response.on('data', (body) => console.log('body', `${body}`));
    response.on('end', () => server.close());
  });
});
