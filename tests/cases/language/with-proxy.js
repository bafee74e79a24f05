// Whatever is evaluated in this scope is seen by the trap.
const asked = [];
const scope = new Proxy({}, { has: (target, name) => !asked.push(name) });
// eslint-disable-next-line no-with
with (scope) {
  Math.max(1, 2);
}
console.log(asked);
