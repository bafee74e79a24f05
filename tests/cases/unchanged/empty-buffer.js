// Once its ArrayBuffer has been asked for, an empty buffer has no address, and zlib answers otherwise.
const { crc32 = () => 'no crc32' } = require('zlib');

const empty = Buffer.from('');
console.log(crc32(empty, 7));
