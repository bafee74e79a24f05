// The key lies in the scope of the function that sets the fields, but the module computes it.
const key = Symbol('key');
export const make = () => new Clock();
class Clock {
  [key] = 1;
  now = () => this;
}
console.log(make().now()[key]);
