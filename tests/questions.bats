#!/usr/bin/env bats
# Why did it hang, stall or end early? The expected lines are read off the programs.
# shellcheck disable=SC2016,SC2028

load helpers

QUESTIONS=$TESTS/cases/questions
PLACES='map("\(.kind):\(.line)") | join(" ")'

# findings FILTER ARG…: applies a jq filter to the array that `report --json ARG…` gives.
findings() {
  local filter=$1
  shift
  loopscope report --json "$@" 2>/dev/null | jq -rcs "$filter"
}

report_has() {
  contains "$(loopscope report run.loop)" "$1"
}

# Records a program until its report has this text, and then interrupts it.
record_until() {
  local text=$1 pid
  shift
  rm -f input && mkfifo input
  loopscope record -o run.loop "$@" <>input >/dev/null 3>&- &
  pid=$!
  eventually report_has "$text" || { kill -KILL "$pid" && false; }
  kill "$pid"
  wait "$pid" || true
}

on_screen() {
  open_terminal "loopscope --no-animation $1" 100 30
  sees "step 0"
}

@test "an await that never resumed is named, the cause before its consequence" {
  needs_node
  equal "$(findings "$PLACES" "$QUESTIONS/never-resumed.js")" "never-resumed:9 never-resumed:15"
  equal "$(findings '.[0].stack[:2] | map("\(.function):\(.line)") | join(" ")' "$QUESTIONS/never-resumed.js")" "query:9 main:15"
  contains "$(loopscope print "$QUESTIONS/never-resumed.js" | tail -1)" "The await at never-resumed.js:9, in query #2, never resumed"
  on_screen "$QUESTIONS/never-resumed.js"
  press G
  sees "Press ! for 2"
  press '!' Down
  sees "it waits for “query(2)”"
  press Up Enter
  sees "never-resumed  never-resumed.js:9"
  screen | grep -E '▶.* 9 +await pool.acquire'
}

@test "status 13 is explained" {
  needs_node
  run -13 node "$QUESTIONS/webstream-write-stalls.mjs"
  equal "$(findings "$PLACES" "$QUESTIONS/webstream-write-stalls.mjs")" "never-resumed:4"
  contains "$(loopscope print "$QUESTIONS/webstream-write-stalls.mjs")" "Status 13 means that a top-level await never finished"
  on_screen "$QUESTIONS/webstream-write-stalls.mjs"
  press G
  sees "webstream-write-stalls.mjs:4"
}

@test "an await that the program left by exiting or throwing is no finding" {
  needs_node
  for ending in 'process.exit()' 'throw 1'; do
    contains "$(loopscope report -e "(async () => await new Promise(() => {}))(); setImmediate(() => { $ending })")" "No findings."
  done
}

@test "an unhandled rejection names its promise, and who dropped it" {
  needs_node
  equal "$(findings "$PLACES" "$QUESTIONS/missing-await.js")" "unhandled:2"
  equal "$(findings '.[0].line' --lines 0 "$QUESTIONS/missing-await.js")" 2
  contains "$(findings '.[0].text' "$QUESTIONS/missing-await.js")" "“audit()” was rejected with Error, and had no handler. handler (missing-await.js:4) dropped it"
  contains "$(findings '.[0].text' --values "$QUESTIONS/missing-await.js")" "boom"
  equal "$(findings "$PLACES" -e $'async function f() {\n  await null;\n  throw 1;\n}\nf();')" "unhandled:3"
  equal "$(findings "$PLACES" -e $'const a = Promise.reject(1);\na.then(() => {});')" "unhandled:1"
  on_screen "$QUESTIONS/missing-await.js"
  press G '!'
  sees "handler (missing-await.js:4)"
}

@test "a job that queued for the pool names those that held the threads" {
  needs_node
  contains "$(findings 'map(select(.kind == "pool-full" and .line == 4))[0].text' "$QUESTIONS/pool-full.js")" "of pbkdf2 (pool-full.js:2)"
  equal "$(UV_THREADPOOL_SIZE=8 findings 'map(select(.kind == "pool-full")) | length' "$QUESTIONS/pool-full.js")" 0
  on_screen "$QUESTIONS/pool-full.js"
  press / statted Enter
  eventually shows "of 8"
  press / statted Enter w
  sees "Its job queued for a thread for"
  shows "pbkdf2 (pool-full.js:2)"
}

@test "an addon's work in the pool is seen, announced or not" {
  needs_node
  cc -shared -fPIC -I"${NODE_HEADERS:-$(dirname "$(command -v node)")/../include/node}" -o nap.node "$TESTS/programs/addon-work.c"
  cat >app.js <<'END'
const { nap, napUnannounced } = require('./nap.node');
nap(function woke() { console.log('woke'); });
napUnannounced();
require('fs').stat('.', () => {});
END
  export UV_THREADPOOL_SIZE=2
  equal "$(findings 'map(select(.kind == "pool-full") | .line)' app.js)" "[4]"
  contains "$(loopscope report app.js)" "1 job of nap (app.js:2)"
  contains "$(loopscope report app.js)" "1 job of addon's work"
  equal "$(steps 'map(select(.name == "woke") | [.queue, .inferred])' app.js)" '[["poll",false]]'
}

@test "the line that blocks is named in warm code, and without line steps" {
  needs_node
  for lines in 500 0; do
    equal "$(findings '.[0] | [.kind, .line, (.stack[:2] | map(.function))]' --lines "$lines" "$QUESTIONS/warm-block.js")" '["blocked",5,["hash","handler"]]'
  done
  on_screen "$QUESTIONS/warm-block.js"
  press G
  sees "exits with status 0"
  press s
  sees "▶  5"
}

@test "an endless loop shows where it spins" {
  needs_node
  record_until "had not returned" "$QUESTIONS/warm-spin.js"
  equal "$(findings 'map(select(.text | contains("not returned")))[0] | [.kind, (.line == 3 or .line == 4), .stack[1].function]' run.loop)" '["blocked",true,"request"]'
  on_screen "$QUESTIONS/warm-spin.js"
  press G
  sees "is in parse (warm-spin.js:"
}

@test "a loop that has to wait for a processor is not taken for a native call" {
  needs_node
  cat >app.js <<'END'
function spin(ms) {
  for (const end = Date.now() + ms; Date.now() < end;);
}
function handler(ms) { spin(ms); }
for (let i = 0; i < 3; i++) spin(10);
setTimeout(handler, 1, 600);
setTimeout(() => {}, 5);
END
  processor=$(taskset -pc $$ | grep -oE '[0-9]+$')
  for _ in 1 2 3; do
    taskset -c "$processor" timeout 60 yes >/dev/null 3>&- &
    rivals+=($!)
  done
  taskset -c "$processor" loopscope record -o run.loop app.js || true
  kill "${rivals[@]}"
  equal "$(findings 'map(select(.text | contains("handler")))[0].line' run.loop)" 2
}

@test "a package's timer that blocks is found, and s walks on from it" {
  needs_node
  mkdir -p node_modules/slow
  printf 'setTimeout(function flush() {\n  for (const end = Date.now() + 400; Date.now() < end;);\n}, 5);\n' >node_modules/slow/index.js
  cat >app.js <<'END'
require('slow');
setTimeout(function late() {}, 100);
setTimeout(function busy() { for (const end = Date.now() + 150; Date.now() < end;); }, 600);
END
  equal "$(findings '.[0] | [.kind, (.file | endswith("slow/index.js")), .line]' app.js)" '["blocked",true,2]'
  on_screen app.js
  press G
  sees "exits with status 0"
  press s
  sees "flush (slow/index.js:2)"
  press s
  sees "The next slowest step"
  shows "▶  3"
  press g / late Enter w
  sees "a package's flush (slow/index.js:2): it ran for"
  lacks "$(screen)" "Nothing ran ahead"
}

@test "loading modules at start-up is no block, but later it is" {
  needs_node
  echo 'for (const end = Date.now() + 200; Date.now() < end;);' >heavy.js
  printf 'setTimeout(() => {}, 1);\nrequire("./heavy");\n' >early.js
  printf 'setTimeout(() => {\n  setImmediate(() => {});\n  require("./heavy");\n}, 1);\n' >late.js
  contains "$(loopscope report early.js)" "No findings."
  equal "$(findings '.[0] | [.kind, .stack[1].line]' late.js)" '["blocked",3]'
}

@test "microtasks that keep a timer waiting are found where they are scheduled" {
  needs_node
  for again in 'process.nextTick(more)' 'Promise.resolve().then(more)' 'queueMicrotask(more)'; do
    printf 'const end = Date.now() + 120;\nsetTimeout(() => {}, 1);\nfunction more() {\n  for (const t = performance.now() + 0.1; performance.now() < t;);\n  if (Date.now() < end) %s;\n}\nmore();\n' "$again" >app.js
    equal "$(findings 'map(select(.kind == "starved") | .line)' app.js)" "[5]"
  done
  sed -i 2d app.js
  contains "$(loopscope report app.js)" "No findings."
}

@test "a leak is put down to who called the helper" {
  needs_node
  record_until "held open" "$QUESTIONS/helper-leak.js"
  equal "$(findings 'map([.kind, .line, (.stack | map("\(.function):\(.line)") | join(" "))])' run.loop)" '[["keeps-alive",1,"connect:1 testB:3 main:5"]]'
  on_screen "$QUESTIONS/helper-leak.js"
  press G a
  sees "in testB (helper-leak.js:3)"
}

@test "zlib's work keeps the process alive" {
  needs_node
  record_until "zlib brotliCompress, on a thread of the pool" "$QUESTIONS/zlib-long.js"
  equal "$(findings "$PLACES" run.loop)" "keeps-alive:3"
  on_screen "$QUESTIONS/zlib-long.js"
  press G a
  sees "zlib brotliCompress, on a thread of the pool, created at zlib-long.js:3"
}

@test "a signal waits for busy code, and does not keep the process alive" {
  needs_node
  contains "$(findings 'map(select(.kind == "blocked" and .line == 8))[0].text' "$QUESTIONS/signal-waits-for-busy.js")" "while SIGINT had been ready"
  run -0 loopscope print --beats "$QUESTIONS/signal-waits-for-busy.js"
  [[ $output == *"SIGINT is now listened for"*"SIGINT has arrived"*"busy part over"*"stop moves from the poll queue"* ]]
  contains "$(loopscope report "$QUESTIONS/signal-lost-at-exit.js")" "SIGUSR2 had arrived, but a listener keeps no process alive, so tidy never ran."
  on_screen "$QUESTIONS/signal-lost-at-exit.js"
  press G
  sees "SIGUSR2 had arrived"
}

@test "server.close is seen to wait for a connection" {
  needs_node
  (($(node -p 'parseInt(process.versions.node)') < 26)) || skip "this Node ends an idle connection itself"
  record_until "closed (close-waits-for-socket.js:8) waits too" "$QUESTIONS/close-waits-for-socket.js"
  loopscope report run.loop | grep -E 'connection on :[0-9]+, accepted by that server from 127.0.0.1:'
  on_screen "$QUESTIONS/close-waits-for-socket.js"
  press G a
  sees "server.close's callback closed, at close-waits-for-socket.js:8"
}

@test "a request that hangs is named with its peer, at both ends" {
  needs_node
  record_until "GET /users/7, a request from 127.0.0.1:" "$QUESTIONS/fetch-hangs.js"
  equal "$(findings 'map(select(.text | contains("GET /users/7, a request sent to 127.0.0.1:")) | .line)' run.loop)" "[3]"
  on_screen "$QUESTIONS/fetch-hangs.js"
  press G a
  sees "GET /users/7, created at fetch-hangs.js:3"
}

@test "a request that http.get sent is named as one that fetch sent" {
  needs_node
  sed 's/await fetch/http.get/' "$QUESTIONS/fetch-hangs.js" >get-hangs.js
  record_until "GET /users/7, a request from 127.0.0.1:" get-hangs.js
  equal "$(findings 'map(select(.text | contains("GET /users/7, a request sent to 127.0.0.1:")) | .line)' run.loop)" "[3]"
}

@test "a prompt waits for stdin, which can be typed to and ended" {
  needs_node
  record_until "held open by stdin" "$QUESTIONS/readline-never-closed.js"
  equal "$(findings "$PLACES" run.loop)" "keeps-alive:2"
  on_screen "$QUESTIONS/readline-never-closed.js"
  press G
  sees "Press I to type"
  press I quince Enter
  sees "got quince"
  lacks "$(screen)" "exits"
  press E
  sees "exits with status 0"
}

@test "a read that blocks can be typed to as well" {
  needs_node
  echo 'console.log(require("fs").readFileSync(0, "utf8").split("\n").join("+"));' >app.js
  on_screen app.js
  press G
  sees "Press I to type"
  press I one Enter I two C-d
  sees "one+two"
}

@test "a watcher has its file, and a failed connect its error" {
  needs_node
  touch settings.json
  record_until "watch settings.json, for changes to settings.json" -e 'require("fs").watch("settings.json", () => {})'
  equal "$(steps 'map(select(.name == "failed") | .result)' -e 'require("net").connect("./absent.sock").on("error", function failed() {})')" '["connect absent.sock: ENOENT"]'
  cat >refused.js <<'END'
const net = require('net');
const server = net.createServer().listen(0, '127.0.0.1', () => {
  const { port } = server.address();
  server.close(() => net.connect(port, '127.0.0.1').on('error', function failed(error) { console.log(`connect 127.0.0.1:${port}: ${error.code}`); }));
});
END
  equal "$(steps 'map(select(.name == "failed") | .result + "\n" == .stdout)' refused.js)" "[true]"
}

write_server() {
  cat >app.js <<'END'
const http = require('http');
const { setTimeout: sleep } = require('timers/promises');
const server = http.createServer(async function first(request, response) {
  await sleep(30);
  await sleep(30);
  console.log('served', request.url.length);
  response.end();
}).listen(0, '127.0.0.1', async () => {
  const get = (path) => new Promise((done) => http.get({ host: '127.0.0.1', port: server.address().port, path, agent: false }, (reply) => done(reply.resume())));
  await Promise.all([get('/users/7?key=' + 'hunter'.repeat(2)), get('/hook/' + process.env.TOKEN)]);
  await get('http://ann:' + 'sesame'.repeat(2) + '@example.test/via');
  server.close();
});
END
  export TOKEN=0123456789abcdef
}

@test "a server's steps are named by their request, without its query or credentials" {
  needs_node
  write_server
  equal "$(steps 'map(.name | select(startswith("GET"))) | sort' app.js)" '["GET /hook/$TOKEN","GET /users/7","GET http://example.test/via"]'
  loopscope record -o plain.loop app.js >/dev/null
  loopscope record --values -o values.loop app.js >/dev/null
  run -1 grep -aE "hunterhunter|sesamesesame|$TOKEN" plain.loop
  grep -qa 'GET /users/7?key=hunterhunter' values.loop
  run -1 grep -a "$TOKEN" values.loop
}

@test "o narrows the run to one request, whose awaits are a staircase" {
  needs_node
  write_server
  loopscope record -o run.loop app.js >/dev/null
  on_screen run.loop
  press / 'GET /users/7' Enter o
  sees "Timeline: only GET /users/7"
  mapfile -t starts < <(screen | grep ' sleep' | sed -E 's/░.*//; s/./x/g' | awk '{ print length }')
  equal "${#starts[@]}" 2
  ((starts[1] > starts[0] + 10))
  press T l l l l
  sees "▍served 25"
  lacks "$(screen)" "served 22"
  press l
  sees "exits with status 0"
  press o
  sees "served 22"
}

@test "--fail-on gives status 4 for the kinds that it names" {
  needs_node
  run -4 loopscope report --fail-on blocked,never-resumed "$QUESTIONS/never-resumed.js"
  run -0 loopscope report --fail-on unhandled "$QUESTIONS/never-resumed.js"
  run -2 loopscope report --fail-on slow "$QUESTIONS/never-resumed.js"
  contains "$output" "keeps-alive, not 'slow'"
}

@test "a C program's block is found" {
  cat >app.c <<'END'
#include <loopscope.h>
#include <unistd.h>
static void late(void *data) { (void)data; }
static void nap(void *data) {
  usleep(100000 + (data != NULL));
}
int main(void) {
  ls_set_timeout(nap, NULL, 1);
  ls_set_timeout(late, NULL, 20);
  ls_run();
}
END
  equal "$(findings 'map([.kind, .stack[0].function])' app.c)" '[["blocked","nap"]]'
}

# A machine that is busy enough does block a program, so one run in five will do.
has_only() {
  local found
  for _ in 1 2 3 4 5; do
    loopscope report --json "$1" </dev/null >found 2>/dev/null
    found=$(jq -rs 'map(.kind) | unique | join(" ")' found)
    [ "$found" != "$2" ] || return 0
  done
  equal "$1: $found" "$1: $2"
}

@test "the order cases and the lessons give no finding, but for the faults that they are about" {
  needs_node
  declare -A faults=(
    [events-once-misses.js]=never-resumed [readline-lines-lost.js]=never-resumed
    [top-level-await-never.mjs]=never-resumed [unhandled-rejection-timing.js]=unhandled
    [immediate-unref.js]=blocked [timer-lists-by-duration.js]=blocked [threadpool-saturation.js]=pool-full
    [rejection]=unhandled [blocked]=blocked [thread-pool]=pool-full
  )
  for file in "$TESTS"/cases/order/*js; do
    has_only "$file" "${faults[${file##*/}]:-}"
  done
  for name in $(loopscope demos | cut -f1); do
    has_only "demo:$name" "${faults[$name]:-}"
  done
}
