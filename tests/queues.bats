#!/usr/bin/env bats
# Queues, phases and races are true.

load helpers

# One line a step: its name, then each queue that is not empty, by the names of its callbacks.
QUEUES='(map({key: (.id | tostring), value: placed}) | from_entries) as $names | .[]
  | [placed + " ->", ((.queues + {waiting}) | to_entries[] | select(.value != [])
      | .key + "=" + (.value | map($names[tostring] // "never") | join(",")))] | join(" ")'

@test "random programs agree with plain Node and with the reference model" {
  needs_node
  node "$TESTS/oracles/random-programs.js" "$BUILD_DIR/loopscope" "${RANDOM_PROGRAMS:-150}"
}

PHASE_OF_LINES='.[] | select(.queue != "process") | .phase as $phase | .stdout | split("\n")[:-1][] + "\t" + $phase'

@test "the phases of socket callbacks are those of native backtraces" {
  needs_node
  steps "$PHASE_OF_LINES" "$TESTS/cases/phases/sockets.js" | sort | diff - "$TESTS/cases/phases/sockets.tsv"
}

@test "gdb agrees on the phase of every line that the order cases print" {
  needs_node
  needs gdb
  [ "$(uname -m)" = x86_64 ] || skip "the script reads x86-64 registers"
  libuv=$(ldd "$(command -v node)" | awk '$1 ~ /^libuv/ { print $3 }')
  nm "${libuv:-$(command -v node)}" | grep -q uv__io_poll || skip "this Node has no symbols for libuv's phases"
  cp "$TESTS"/cases/order/* "$TESTS/cases/phases/sockets.js" .
  # Whether a child's exit or the end of its pipes comes last is a race, and decides the phase.
  rm child-exit-then-close.js
  PROGRAMS=$(echo ./*js) RESULTS=. gdb -q -batch -nx -x "$TESTS/oracles/native-phases.py" node >gdb.log 2>&1
  for file in *js; do
    echo "$file"
    loopscope print --json "$file" >steps.json
    # No backtrace names a phase for the handlers that no queue holds.
    jq -j 'select(.queue == "process") | .stdout' steps.json >handlers
    diff <(awk -F'\t' 'FILENAME == "handlers" { skip[$0]; next } !($1 in skip)' handlers "$file.tsv" | sort) \
      <(jq -rs "$PHASE_OF_LINES" steps.json | sort)
  done
}

@test "overdue timers are queued by Node's lists, not by due time" {
  needs_node
  file=$TESTS/cases/order/timer-lists-by-duration.js
  equal "$(steps '. as $all | .[0].queues.timers[] as $id | $all[] | select(.id == $id) | .stdout' --queues "$file" | grep .)" \
    "$(node "$file" | tail -n 3)"
}

@test "clearing, refreshing and intervals" {
  needs_node
  cat >timers.js <<'END'
const moved = setTimeout(function moved() {}, 2500);
const cleared = setTimeout(() => {}, 5000);
clearImmediate(setImmediate(() => {}));
const acts = [() => moved.refresh(), () => clearTimeout(+cleared), () => interval.close()];
const interval = setInterval(function act() { acts.shift()(); }, 1000);
END
  equal "$(steps "$QUEUES" --queues --skip-waits timers.js)" "main -> waiting=act:5,never,never
act:5 -> waiting=act #2:5,moved #2:1,never
act #2:5 -> waiting=act #3:5,moved #2:1
act #3:5 -> waiting=moved #2:1
moved #2:1 ->"
}

@test "what never runs is still shown in its queue" {
  needs_node
  equal "$(steps "$QUEUES" --queues "$TESTS/cases/order/process-exit-mid-queue.js" | tail -n 1)" \
    "exit handler:2 -> nextTick=never promise=never"
}

@test "readFile keeps one identity through its four trips, and shows its result" {
  needs_node
  echo "require('fs').readFile(process.argv[2], { buffer: Buffer.alloc(999) }, function done() {});" >read.js
  equal "$(steps "$QUEUES" --queues read.js read.js)" "main -> waiting=done:1
done:1 ->"
  equal "$(steps 'map(select(.queue == "poll") | .result)' --internal read.js read.js)" \
    '["open read.js: ok","stat read.js: ok","read read.js: ok","readFile read.js: ok"]'
  equal "$(steps 'last | [.result, .parent == 1]' read.js data.txt)" '["readFile data.txt: ENOENT",true]'
}

@test "finished I/O and closed handles join their queues before they run" {
  needs_node
  cat >io.js <<'END'
require('fs').stat('.', function done() {
  const socket = require('dgram').createSocket('udp4');
  const child = require('net').connect('/no/such/socket').on('error', () => {});
  child.on('close', function closed() {});
  socket.close();
});
Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
END
  run steps "$QUEUES" --queues io.js
  equal "${lines[0]}" "main -> poll=done:1"
  contains "${lines[-2]}" "close=closed:4"
}

@test "a module's body has the queue in which it really ran" {
  needs_node
  needs_modules_in_jobs
  equal "$(steps 'map(.queue) | join(" ")' "$TESTS/cases/order/tick-vs-promise-esm.mjs")" \
    "promise promise promise nextTick check"
}

@test "a job that runs once the loop has returned is in none of its phases" {
  needs_node
  # Node waits for the compiler outside uv_run, unless that has finished in time for a poll.
  run steps 'last.phase' -e 'setImmediate(() => WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])).then(() => {}))'
  [[ $output == exit || $output == poll ]]
}

@test "three nested functions that print nothing are all on the stack" {
  needs_node
  equal "$(steps 'last.max_depth' -e 'const c = () => 1, b = () => c(); setImmediate(function a() { b(); })')" 3
}

@test "each of 30,000 callbacks keeps the line that scheduled it" {
  needs_node
  cat >many.js <<'END'
const say = (line) => require('fs').writeSync(1, `${line}`);
const either = (i) => (i % 7 === 0 ? process.nextTick(say, 2)
  : process.nextTick(say, 3));
for (let i = 0; i < 10000; i++) {
  either(i);
  setImmediate(say, 6);
  Promise.resolve(7).then(say);
}
END
  # Interpreted code, and each of V8's compilers, leaves frames of its own kind.
  for options in "" "--lines=0" "--lines=0 --node-option=--jitless" "--lines=0 --node-option=--no-opt"; do
    # shellcheck disable=SC2086
    equal "$(steps '.[1:] | [length, all(.stdout == (.line | tostring))]' $options many.js)" "[30000,true]"
  done
}

@test "a race is marked, and a guaranteed order never is" {
  needs_node
  for file in "$TESTS"/cases/racy/*; do
    equal "$(steps 'any(.race)' "$file")" true
  done
  for target in demo:{phases,no-race,microtasks,mixed,read-file,between-timers} \
    "$TESTS"/cases/order/{timer-shorter-fires-later,timer-lists-by-duration,timer-delay-coercion}.js; do
    equal "$target $(steps 'any(.race)' "$target")" "$target false"
  done
  equal "$(steps 'any(.race)' -e 'setTimeout(() => {}); setImmediate(() => {});
    for (let i = 0, end = performance.now() + 4; performance.now() < end || i < 2000; i++);')" false
}

@test "a late timer names its culprit" {
  needs_node
  contains "$(loopscope print demo:blocked)" "hash (line 3) blocked for"
  equal "$(steps 'last.late_ms > 140' demo:blocked)" true
}

@test "a listener that prints nothing is a step, in text as in JSON" {
  needs_node
  code='require("child_process").spawn("echo").stdout.on("data", function silent() {})'
  contains "$(loopscope print -e "$code")" silent
  equal "$(steps 'map(placed)' -e "$code")" '["main","silent:1"]'
}

@test "--internal adds steps, and changes none of the others" {
  needs_node
  for file in "$TESTS"/cases/{unchanged/stdout-ways,order/promise-chains-interleave}.js; do
    equal "$(steps 'map(select(.internal == false or .stdout != "") | [.name, .stdout])' --internal "$file")" \
      "$(steps 'map([.name, .stdout])' "$file")"
  done
}

@test "a stream's listener is named for itself, not for the request behind it" {
  needs_node
  echo "require('fs').createReadStream(__filename).on('data', function chunk() {});" >stream.js
  equal "$(steps 'map(placed)' stream.js)" '["main","chunk:1"]'
}

@test "an express server shows only the user's callbacks" {
  needs_node
  cp "$TESTS/programs/express-server.js" .
  mkdir node_modules
  ln -s "$(node -p 'path.dirname(require.resolve("express"))')" node_modules/express
  equal "$(steps 'map(.name | split(":")[0]) | join(" ")' express-server.js)" "main ask GET / reply receive print finish"
  [ "$(steps 'map(select(.internal)) | length' --internal express-server.js)" -gt 20 ]
}

@test "a node:test file shows the user's callbacks, and what prints" {
  needs_node
  cat >sum.test.js <<'END'
const test = require('node:test');
test('waits', async function waits() { await null; });
test('calls back', function calls(t, done) { setImmediate(function back() { done(); }); });
END
  equal "$(steps 'map(select(.stdout == "") | select(.queue != "promise" or .line == 2) | .name) - ["main", "calls"] | unique' sum.test.js)" \
    '["back","waits"]'
  contains "$(steps "$PRINTED" sum.test.js)" "pass 2"
}

@test "where the cost of watching could have decided an order, the step is marked" {
  needs_node
  # The timer is well overdue, but even on a busy machine far more went on the way to the probe's hooks and back.
  code='setTimeout(() => {}, 400);
    (async () => { for (const end = performance.now() + 410; performance.now() < end;) for (let i = 0; i < 500; i++) await i;
      setImmediate(() => {}); })()'
  loopscope record -o run.loop -e "$code"
  contains "$(loopscope print run.loop | tail -n 6)" "Race: watching may have added up to"
  equal "$(steps 'any(.race)' -e 'setTimeout(() => {}, 30); crypto.randomUUID(); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60); setImmediate(() => {})')" false
}

@test "two jobs do not race in a pool of one thread" {
  needs_node
  equal "$(steps 'any(.race)' "$TESTS/cases/watched/pool-size.js")" false
  equal "$(steps 'any(.race)' -e "$(sed 1d "$TESTS/cases/watched/pool-size.js")")" true
}

# Text is printed without line steps for as long as they could tell nothing.
names_in_text_and_json() {
  equal "$(steps 'map(placed) | join(" ")' "$1")" "$2"
  equal "$(loopscope print "$1" | sed -nE 's/^ *[0-9]+ +[0-9]+  \w+ +\w+ +//p' | sed -E 's/  \(.*(:[0-9]+)\)$/\1/' | paste -sd' ')" "$2"
}

@test "a sourceURL comment hides nothing" {
  needs_node
  equal "$(steps 'map(.max_depth)' "$TESTS/cases/watched/source-url.js")" "[1,2,2]"
  equal "$(steps 'map(placed) | sort' "$TESTS/cases/watched/source-url.js")" '["later:3","main","quiet:4"]'
}

@test "steps are not named after the program's own hooks" {
  needs_node
  names_in_text_and_json "$TESTS/cases/watched/own-hook-labels.js" "main up:6 GET /:5 reply:7 over:8"
}

@test "text shows a silent module, and a silent callback of a package's promise" {
  needs_node
  needs_modules_in_jobs
  echo 'export const answer = 42;' >silent.mjs
  names_in_text_and_json silent.mjs "module body"
  mkdir node_modules
  echo 'module.exports = async (callback) => { await null; callback(); };' >node_modules/later.js
  echo 'require("later")(function silent() {});' >app.js
  names_in_text_and_json app.js "main silent:1"
}

@test "each call of a domain's handler is a handler of the process" {
  needs_node
  equal "$(steps 'map(select(.stdout != "") | [.queue, (placed | sub(" #[0-9]+"; ""))]) | [length, unique]' \
    "$TESTS/cases/watched/domain-error.js")" '[6,[["process","onError:2"]]]'
}

@test "a wrapper of process.emit hides no event of Node's" {
  needs_node
  { cat "$TESTS/cases/unchanged/wrap-emit.js" && echo 'process.on("exit", () => console.log("bye"));'; } >wrap.js
  equal "$(steps '.[2:] | map(.queue + "/" + .phase) | unique' wrap.js)" '["process/exit"]'
  contains "$(loopscope print wrap.js)" "Nothing keeps the loop alive"
  equal "$(steps "$OUTLINE" -e 'process.on("exit", () => {}); process.emit("exit"); setImmediate(() => {})')" \
    "main/main check/check process/exit"
}

@test "running a package's script makes that package the user's, and no other" {
  needs_node
  for scope in "" @scope/; do
    mkdir -p node_modules/{"$scope"foo,"$scope"foo-util,.bin}
    echo 'setImmediate(function other() {});' >"node_modules/${scope}foo-util/index.js"
    echo "require('${scope}foo-util'); setImmediate(function own() {});" >"node_modules/${scope}foo/cli.js"
    ln -sf "../${scope}foo/cli.js" node_modules/.bin/foo
    for script in "node_modules/${scope}foo/cli.js" node_modules/.bin/foo; do
      equal "$(steps 'map(placed)' "$script")" '["main","own:1"]'
    done
  done
}
