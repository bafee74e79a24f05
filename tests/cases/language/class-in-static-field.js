const Outer = class {
  static get #secret() { return 1; }
  static Inner = class { static read(owner) { return owner.#secret; } };
};
class Bare {
  static get
  *values() { yield 2; }
}
console.log(Outer.Inner.read(Outer), ...new Bare().values());
