// While such a class is constructed, its definer's position is still that of `Base`.
let total = 0;
class Base {}
for (let i = 0; i < 2; i++) queueMicrotask(() => console.log((total += i)));
new (class extends Base {
  static {
    console.log('defined');
  }
  #self = () => this;
})();
