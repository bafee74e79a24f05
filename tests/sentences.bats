#!/usr/bin/env bats
# What the viewer says, by way of `print --beats`.

load helpers

CASES=$TESTS/cases/sentences

# tells PROGRAM TEXT…: its beats, which are left in $beats, have these texts in this order.
tells() {
  needs_node
  beats=$(loopscope print --beats --values "$1")
  local rest=$beats text
  shift
  for text; do
    contains "$rest" "$text"
    rest=${rest#*"$text"}
  done
}

@test "a lost update explains itself" {
  tells "$CASES/bank.js" "“Promise.all” that “withdraw(30)” is fulfilled with 70: 1 of 2" \
    "withdraw(50) resumes after its await. While it was suspended, withdraw(30) changed balance from 100 to 70, but seen still holds 100." \
    "“withdraw(50)” was the last to be fulfilled"
  cat >method.js <<'EOF'
const account = { left: 9, async take(n) { const seen = this.left; await null; this.left = seen - n; } };
account.take(1), account.take(2);
EOF
  tells method.js "take(1) changed this from { left: 9," "but seen still holds 9"
}

@test "what a function does to a variable as it resumes is not put down to its being suspended" {
  echo 'let n = 0; (async () => { n += await Promise.resolve(1); n++; })();' >own.js
  tells own.js "resumes after its await, which gives 1."
  lacks "$beats" "While it was suspended"
}

@test "a var loop and a let loop get different sentences" {
  echo 'for (var i = 0; i < 3; i++) setImmediate(() => console.log(i));' >var.js
  tells var.js "main changed i from 0 to 3" "prints “3”" "main changed i from 1 to 3"
  sed 's/var/let/' var.js >let.js
  tells let.js "its own i, and this one's is still 0" "prints “0”" "is still 1"
  lacks "$beats" changed
}

@test "a function that throws has not returned" {
  tells "$CASES/throw.js" "inner throws" "outer does not catch it, so it unwinds" "main catches the exception"
  lacks "$beats" "has returned"
}

@test "nor has a function thrown because something that it called has caught an exception" {
  cat >guarded.js <<'EOF'
function guarded() {
  try { return 1; } finally { require('assert').throws(Symbol.keyFor); }
}
guarded();
function fails() { try { throw 1; } finally { guarded(); } }
try { fails(); } catch {}
EOF
  tells guarded.js "guarded has returned" "guarded has returned" "fails throws"
}

@test "a catch is not said to take what something else has taken" {
  cat >other.js <<'EOF'
try { new Promise(() => { throw 1; }).catch(() => {}); } catch {}
try { require('assert').throws(() => { throw 1; }); } catch {}
async function fails() { throw 1; }
try { fails().catch(() => {}); } catch {}
EOF
  tells other.js "as its executor has thrown" "that goes to its promise, not to its caller"
  lacks "$beats" "main catches"
}

@test "a function that is suspended has not returned, and a rejection resumes it by a throw" {
  tells "$CASES/suspend.js" "is already rejected" "f is suspended at await" "g is suspended at yield" "resumed by a throw"
  lacks "$beats" "has returned"
  lacks "$beats" "the value is there"
  # Node 18 cannot stop at a module's very first character.
  echo "$(node_is_18 && echo '0; ')await null;" >module.mjs
  tells module.mjs "module body is suspended at await" "module body resumes"
}

@test "each call of forEach's is a call and a return" {
  tells "$CASES/foreach.js" "each(1) is called" "each(1) has returned" "each(2) is called" "each(2) has returned" \
    "each(3) is called" "each(3) has returned"
}

@test "a call is named with its arguments, and tells what it returns" {
  echo 'const square = (n) => n * n, pair = ({ a }, b) => a + b; square(4); pair({ a: 1 }, "b");' >calls.js
  tells calls.js "square(4) is called" "square(4) has returned 16"
  node_is_18 || contains "$beats" "pair(…, 'b') has returned '1b'"
}

@test "the function that prints is the one that is named" {
  tells "$CASES/who-prints.js" "two prints “2”"
}

@test "what is no function does not run" {
  tells "$CASES/then-nonfunction.js" "Its argument, 2, is not a function, so the value 1 passes through" \
    "Its argument, Promise.resolve(3), is not a function" "prints “1”"
}

@test "a callback is named from code that ran" {
  tells "$CASES/label-never-ran.js" "work() has run"
  echo 'const fail = () => { throw 1; }; setImmediate(() => { fail(); console.log("never"); });' >cut.js
  equal "$(steps '.[1].name' cut.js)" "fail()"
}

@test "each caption comes at its own line" {
  tells "$CASES/captions.js" "prints “1”." $'is fulfilled with 2, by executor. LOST' $'carries on.\nlog(v) joins' EARLY
  printf '/// Title: Quiet\n\nlet a = 1;\n/// Nothing else happens here.\na++;\na++;\n' >quiet.js
  tells quiet.js "main is at line 2. Nothing else happens here."
}

@test "an interval's period runs from the start of its callback, and clearing it is told" {
  tells "$CASES/interval.js" "Its period of 100 ms runs from the start of its last callback" "is cleared by its own callback"
  lacks "$beats" "waits again for 100"
  echo 'clearInterval(setInterval(function never() {}, 5));' >cleared.js
  tells cleared.js "never is cleared, and will never run."
}

@test "where Node skips the drain of the microtasks, that is said" {
  tells "$CASES/throw-timer.js" "b prints" "It comes late: Node skipped the drain of the microtask queues before b"
  lacks "$beats" "before the loop moves on"
  tells "$CASES/pipelined.js" "request /a" "Node skips the drain of the microtask queues here, within one batch" "request /b" "tick /a"
}

@test "an answer that Node hands over in check is no setImmediate" {
  tells "$CASES/native-immediate.js" "Node hands this answer over in the check phase" "runs in this same turn"
  echo 'setImmediate(() => setImmediate(() => {}));' >nested.js
  tells nested.js "it has to wait for the next turn"
}

@test "a rejection is followed to the catch that takes it" {
  tells "$CASES/swallowed.js" "“charge()” is rejected with Error: card declined" "the catch on line 3 took it"
  printf 'const first = Promise.reject(1);\nfirst.then(() => {}).finally(() => {})\n.catch(() => {});\n' >chain.js
  tells chain.js "the rejection 1 passes through" "It takes the rejection that began at “first” (1)."
}

@test "adopting names both promises" {
  printf 'async function inner() { return 1; }\nasync function outer() { return inner(); }\nouter();\n' >adopt.js
  tells adopt.js "“outer()” was resolved with another promise" "the outcome of “inner()” passes to “outer()”"
}

@test "import() is called that, and adds no steps that the program did not write" {
  echo 'export default 1;' >other.mjs
  echo '(async () => { const other = await import("./other.mjs"); })(); import("os").then(() => {});' >imports.js
  tells imports.js '“import("./other.mjs")” is fulfilled'
  node_is_18 || contains "$beats" '“import("./other.mjs")” is made'
  lacks "$beats" adopt
  lacks "$beats" "pool work"
}

@test "a then on a subclass, and for await, are shown while they wait" {
  cat >waits.js <<'EOF'
class Own extends Promise {}
new Own(() => {}).then(function later() {});
(async () => { for await (const item of [new Promise(() => {})]); })();
EOF
  tells waits.js "later waits"
  equal "$(steps '.[0].waiting | length' --queues waits.js)" 3
}

@test "what later Nodes have is not called the browser's alone" {
  echo 'delete globalThis.navigator; navigator;' >navigator.js
  tells navigator.js "Browsers have navigator, and so by default does Node from version 21."
  echo 'document;' >document.js
  tells document.js "Only a browser has document"
}

shows_squeezed() {
  contains "$(screen | tr -s ' \n' ' ')" "$1"
}

@test "the beats are the viewer's, in each view" {
  needs_node
  loopscope record --values -o run.loop "$CASES/who-prints.js" >/dev/null
  contains "$(loopscope print --beats run.loop)" "The loop has stopped turning."
  loopscope print --beats --values --view basic run.loop >beats
  lacks "$(cat beats)" "The loop has stopped turning."
  open_terminal "loopscope --view basic run.loop" 200 24
  while read -r beat; do
    eventually shows_squeezed "$beat"
    press NPage
  done <beats
}

@test "--beats quotes output whole, on one line, as text" {
  needs_node
  equal "$(loopscope print --beats -e 'console.log("a".repeat(300) + "\n\x1b]0;b\x07")' | grep -c "prints “a\{300\} ␛]0;b␇”.$")" 1
  run -2 loopscope print --beats --json -e 1
  contains "$output" "--beats does not go with --json"
}

@test "a function with no name, which a reaction of Node's calls, is told of" {
  needs_node
  cat >app.js <<'END'
const naturals = () => require('stream').Readable.from(async function* () {
  let i = 1;
  while (true) {
    yield i++;
  }
}());
(async () => { console.log(await naturals().take(1).toArray(), await naturals().drop(1).take(1).toArray()); })();
END
  run -0 loopscope print --beats --values app.js
  contains "$output" "prints “$(node app.js)”"
}
