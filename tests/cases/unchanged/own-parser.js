// Libraries that intercept requests use Node's parser, and choose the object that stands for it.
const { HTTPParser } = require('_http_common');

const request = Buffer.from('GET /path HTTP/1.1\r\n\r\n');
const parser = new HTTPParser();
parser.initialize(HTTPParser.REQUEST, request);
parser[HTTPParser.kOnMessageComplete] = () => console.log('parsed');
parser.execute(request);
