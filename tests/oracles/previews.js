// What console.log's own formatter makes of a value, and whether a preview agrees with that.
'use strict';

const { inspect, types } = require('node:util');

function expectedPreview(value) {
  if (types.isNativeError(value)) return value.message ? `${value.name}: ${value.message}` : value.name;
  const text = inspect(value, { depth: 2, breakLength: Infinity, compact: true }).replace(/\n */g, ' ').replace(/<ref \*\d+> /g, '');
  return typeof value === 'function' ? /\[.*?\]/.exec(text)[0] : text;
}

// A preview is bounded, so only what comes before its first omission is compared. Nor does it have
// the stack of an error inside it.
function agrees(preview, expected) {
  const [known, ...omitted] = preview.split(/\.\.\.|\[\w*Error\b/);
  return omitted.length > 0 ? expected.startsWith(known.replace(/['"`]$/, '')) : preview === expected;
}

module.exports = { expectedPreview, agrees };
