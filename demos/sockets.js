/// Title: Pending and close, on real sockets
/// Two phases are seldom seen. libuv reports the end of a socket's writing in
/// pending, and a socket that has been closed in close.
/// View: phases
/// Prints: connected | ended | closed
/// Steps: main/main nextTick/main poll/poll poll/poll nextTick/pending close/close
/// Moral: server.close() is not in the close phase; a socket's close event is.

const net = require('node:net');

const server = net.createServer((peer) => {
  peer.resume();
  server.close();
});
server.listen(0, '127.0.0.1', () => {
  const socket = net.connect(server.address().port, '127.0.0.1', () => {
    console.log('connected');
    /// libuv puts this report off until the pending phase.
    socket.end(() => console.log('ended'));
  });
  socket.on('close', () => console.log('closed'));
});
