#!/usr/bin/env bats
# Variables, promises and async stacks, and who gets to see values.

load helpers

BANK=$TESTS/cases/sentences/bank.js

@test "every variable at every line step is what an inspector finds when it pauses there" {
  needs_node
  run node "$TESTS/oracles/variables.js" "$BUILD_DIR/loopscope" "$TESTS"/cases/values/* "$BANK"
  equal "$status: $output" "0: $output"
  lacks "$output" ": 0 values"
}

# V8 keeps the names of 75 variables or more in a hash table.
@test "an import is read in a module of many variables" {
  needs_node
  {
    echo 'import { sep as separator } from "path";'
    seq 80 | sed 's/.*/let v& = &; () => v&;/'
    echo 'setImmediate(function job() { console.log(separator, v80); });'
  } >many.mjs
  VALUES=1 behaves_as_under_node many.mjs
  equal "$(steps '.[-1].values | [.separator, .v80]' --values run.loop)" "[\"'/'\",\"80\"]"
}

@test "JSON has the variables of each step's callback, and the promises that settled in it" {
  needs_node
  equal "$(steps 'map(.values | select(.amount) | [.amount, .seen, .balance] | join(" ")) | join(", ")' --values "$BANK")" \
    "30 100 70, 50 100 50"
  equal "$(steps 'map(.settled[] | "\(.name):\(.line) \(.state) \(.value)") | .[:5] | join(", ")' --values "$BANK")" \
    "sleep(10):7 fulfilled undefined, withdraw(30):12 fulfilled 70, sleep(10):7 fulfilled undefined, withdraw(50):12 fulfilled 50, Promise.all:12 fulfilled [ 70, 50 ]"
  equal "$(steps '.[1].values' --values "$BANK")" null
  equal "$(steps 'map(has("values") or has("settled")) | any' "$BANK")" false
  equal "$(steps 'map(.values) | unique' --values --lines 0 "$BANK")" "[null]"
  contains "$(loopscope print --values "$BANK")" "seen = 100"
}

@test "a variable that is not initialized is left out, and one that is undefined is not" {
  needs_node
  cat >early.js <<'EOF'
setImmediate(async () => {
  let plain;
  await null;
  let late = 1, captured = 2;
  return () => captured + late + plain;
});
for (let i = 0; i < 2; i++) setImmediate(() => { const first = i; if (first) return 0; const second = 5; });
EOF
  equal "$(steps '.[1:] | map(.values)' --values early.js)" \
    '[{"plain":"undefined"},{"plain":"undefined","late":"1","captured":"2"},{"first":"0","second":"5","i":"0"},{"first":"1","i":"1"}]'
}

@test "reading values runs none of the program's code" {
  needs_node
  equal "$(node "$TESTS/cases/unchanged/unread-values.js")" 0
  equal "$(steps "$PRINTED" --values --lines 100000 "$TESTS/cases/unchanged/unread-values.js")" 0
}

@test "previews are bounded, however large the value" {
  needs_node
  cat >large.js <<'EOF'
const text = 'x'.repeat(2 ** 26), sparse = new Array(2 ** 32 - 1), bytes = new Uint8Array(1e8), big = 1n << 100000n;
const wide = Object.fromEntries(Array.from({ length: 1e5 }, (_, i) => [`k${i}`, i])), map = new Map(Object.entries(wide));
const ring = { text };
ring.ring = ring;
for (let i = 0; i < 300; i++) ring.i = i;
EOF
  equal "$(steps '.[0].values | [length, (map(length) | max < 200)]' --values large.js)" "[8,true]"
}

@test "the environment is never read, and its texts are shown by name" {
  needs_node
  export SECRET_TOKEN=hunter2-hunter2
  cat >secret.js <<'EOF'
const { env } = process, header = `Bearer ${env.SECRET_TOKEN}`, copy = { [env.SECRET_TOKEN]: new Error(header) };
const bytes = Buffer.from(header), cut = 'x'.repeat(55) + env.SECRET_TOKEN, letters = new URL(`a://b/${env.SECRET_TOKEN}`);
Promise.resolve(header);
EOF
  # shellcheck disable=SC2016
  equal "$(steps '.[0].values.header' --values secret.js)" "'"'Bearer $SECRET_TOKEN'"'"
  loopscope record --values -o secret.loop secret.js
  grep -q 'Bearer .SECRET_TOKEN' secret.loop
  run ! grep -qE 'hunte|68 75 6e 74' secret.loop
}

@test "a saved file holds values only for a lesson or with --values" {
  needs_node
  echo 'const code = ["ab", "cd"].join(""); Promise.resolve(code).then((got) => got);' >plain.js
  { echo '/// Title: Codes' && cat plain.js; } >lesson.js
  for command in record cast; do
    loopscope $command -o "plain.$command" plain.js
    loopscope $command -o "lesson.$command" lesson.js
    loopscope $command -o "asked.$command" --values plain.js
    loopscope $command -o "again.$command" asked.record
    equal "$(grep -l abcd ./*."$command" | xargs)" "./asked.$command ./lesson.$command"
  done
  lacks "$(loopscope print --beats asked.record)$(loopscope print --beats lesson.js)" abcd
  contains "$(loopscope print --beats --values asked.record)" "is at once fulfilled with 'abcd'"
  equal "$(steps 'map(.time_ms)' again.record)" "$(steps 'map(.time_ms)' --values asked.record)"
  echo 'Promise.resolve(["ab", "cd"].join("")).then(1);' >passes.js
  lacks "$(loopscope handout -o - passes.js)" abcd
  contains "$(loopscope handout -o - --values passes.js)" abcd
}

@test "the viewer shows values, and S saves none of them" {
  needs_node
  echo 'const code = ["ab", "cd"].join("");' >plain.js
  open_terminal "loopscope plain.js"
  press Right
  sees "code  'abcd'"
  press G S Enter
  sees "Saved as plain.loop"
  equal "$(steps '.[0].values' --values plain.loop)" null
  run ! grep -q abcd plain.loop
}

@test "an async function that runs off its end is at its closing brace when its promise settles" {
  needs_node
  printf 'async function f() {\n  await 0;\n  Math.abs(1);\n}\nf();\n' >app.js
  open_terminal "loopscope --no-animation app.js"
  sees "step 0 of 2"
  press Right Right Up
  sees "is fulfilled with undefined"
  screen | grep -qE '▶ +4 \}'
}

@test "a variable can be chosen, opened, and followed through its changes" {
  needs_node
  open_terminal "loopscope '$BANK'"
  press Right Right Right
  sees "balance  100 → 70"
  press V Down Down Down
  sees "▶ closure  balance = 70"
  press '>'
  sees "withdraw(50), line 8, changed balance from 70 to 50."
  sees "▶  9"
  press '>'
  sees "balance has no later change"
  press '<' '<'
  sees "main, line 3, set balance to 100."
}

@test "a long value is opened in full where the window has room" {
  needs_node
  echo 'const long = Array.from({ length: 40 }, (_, i) => `item ${i}`);' >long.js
  open_terminal "loopscope long.js" 80 60
  press Right V
  sees "'item 39'"
}

@test "values that were not taken are not shown from before" {
  needs_node
  printf 'function spin() {\n  let n = 0;\n  while (n < 1e4) n++;\n  console.log(n);\n}\nspin();\n' >spin.js
  open_terminal "loopscope --lines 5 spin.js"
  press G
  sees "exits with status 0"
  press / 1 0 0 0 0 Enter
  sees "spin prints “10000”"
  sees "values not taken"
  lacks "$(screen | grep -E '││ n +[0-9]')" n
}

@test "the list of promises shows progress, who decided, and where a rejection went" {
  needs_node
  cat >list.js <<'EOF'
const slow = new Promise((resolve) => setImmediate(resolve, 'slow'));
Promise.all([slow, 1]);
const failed = Promise.reject(new Error('no'));
failed.then(() => {})
  .catch(() => {});
process.on('unhandledRejection', () => {});
const lost = Promise.reject(3);
EOF
  open_terminal "loopscope list.js" 100 40
  press Right Right Right Right p
  sees "catch, line 5 took the rejection"
  contains "$(screen | tr -s ' ')" "Promise.all pending, 1 of 2"
  shows "Promise.all waits on it"
  shows "the rejection went on to then, line 4"
  shows "nobody has taken the rejection"
  press G
  sees "fulfilled with [ 'slow', 1 ], decided by slow"
}

@test "the list of promises keeps its column, whatever the letters of a name" {
  needs_node
  open_terminal "loopscope -e 'const size = new Promise(() => {}), größe = new Promise(() => {})'"
  press G p
  sees "○ größe "
  equal "$(screen | sed -n 's/ö/o/; s/ß/s/; s/^│ ○ \(.*\)pending.*/\1/p' | awk '{ print length }' | xargs)" "26 26"
}

@test "the stack goes on through callbacks and awaits, and u and U go there and back" {
  needs_node
  cat >chain.js <<'EOF'
function start(n) {
  setTimeout(first, 1);
}
async function first() {
  await null;
  require('fs').readFile(__filename, function last() {
    console.log('done');
  });
}
start(7);
EOF
  open_terminal "loopscope chain.js" 90 40
  press G
  sees "exits with status 0"
  press / d o n e Enter
  sees "last prints “done”"
  causes() { contains "$(screen | sed -n '/came from/,/╯/s/.*││ *\(.*[^ ]\) *│$/\1/p' | xargs)" "first line 6 first line 5 start(7) line 2 in main line 10"; }
  eventually causes
  press u u u
  sees "first  waits for 1 ms"
  press U
  sees "first  joins"
  press U U
  sees "last prints “done”"
}
