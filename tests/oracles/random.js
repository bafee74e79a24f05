// A seeded source of whole numbers below a given range.
'use strict';

module.exports = function randomSource(seed) {
  let state = Math.imul(seed, 2654435761) || 1;
  return (range) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * range);
  };
};
