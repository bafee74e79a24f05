'use strict';
let total = 0;
const square = (n) => n * n;
function shadow(a, { b, c = 3 } = { b: 2 }, [d] = [4], ...rest) {
  let x = a;
  {
    let x = b + c;
    const a = x + d;
    total += a;
  }
  for (let i = 0; i < 2; i++) {
    const fresh = square(i + x);
    let later;
    later = fresh;
    total += later;
  }
  for (const each of rest) x += each;
  for (var v = 0; v < 2; v++) x++;
  switch (x) {
    case 0: break;
    default: {
      const inCase = `${x}`;
      total += inCase.length;
    }
  }
  try {
    throw new RangeError('no');
  } catch (error) {
    x = error.message;
  } finally {
    total++;
  }
  return x;
}
shadow(1, undefined, undefined, 5, 6);

function counter(start) {
  let count = start;
  return function next(step) {
    count += step;
    return step > 1 ? next(step - 1) : count;
  };
}
const first = counter(10);
const second = counter(20);
first(2);
second(1);

class Account {
  balance = 100;
  static opened = 0;
  constructor(owner) {
    this.owner = owner;
    Account.opened++;
  }

  get half() {
    return this.balance / 2;
  }

  async withdraw(amount) {
    const seen = this.balance;
    await null;
    [1].forEach(() => { this.balance = seen - amount; });
  }
}
class Savings extends Account {
  constructor() {
    const owner = 'Ann';
    super(owner);
    this.rate = this.half;
  }
}
const account = new Savings();
account.withdraw(30);
account.withdraw(50);

function* count(limit) {
  for (let i = 0; i < limit; i++) {
    const answer = yield i;
    total += answer;
  }
}
const numbers = count(2);
numbers.next();
numbers.next(7);
numbers.next(8);

for (var shared = 0; shared < 2; shared++) setImmediate(() => { total += shared; });
for (let own = 0; own < 2; own++) setImmediate(() => { total += own; });
(function deep(n) {
  const half = n / 2;
  return n > 0 ? deep(n - 1) + half : 0;
})(10);
