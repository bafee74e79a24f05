#!/usr/bin/env bats
# Large programs: what is bounded, and that it is still right. Times are the benchmark's business.

load helpers

COST=$TESTS/cases/cost

# The program's own peak, in kB.
peak_of() {
  echo 'process.on("exit", () => require("fs").writeFileSync("peak", `${process.resourceUsage().maxRSS}`));' >peak.js
  "$@" >/dev/null 2>&1 && cat peak
}

needs_little_memory() {
  local plain watched
  plain=$(peak_of node -r ./peak.js "$@")
  rm peak
  watched=$(peak_of loopscope record --node-option --require=./peak.js -o run.loop "$@")
  echo "$*: $plain kB alone, and $watched"
  ((watched * 2 <= plain * 3))
}

@test "the probe forgets promises and resources that are done with" {
  needs_node
  needs_little_memory "$COST/awaits.js" 1e6
  needs_little_memory "$COST/resources.js"
  needs_little_memory -e '(async () => { for (let i = 0; i < 7e5; i++) await (i % 2 ? i : Promise.reject(i).catch(() => {})); })()'
}

@test "a promise that settled long ago is still known by its line" {
  needs_node
  printf '%s\n' 'const lost = Promise.reject(1);' '(async () => { for (let i = 0; i < 5000; i++) await i; })();' >app.js
  equal "$(loopscope report --json --lines 0 app.js 2>/dev/null | jq -c 'select(.kind == "unhandled") | .line')" 1
}

@test "print --json --queues cuts a long list, says so, and lists more when it is asked to" {
  needs_node
  loopscope record -o run.loop "$COST/pending.js" 500
  lists='[.[0].waiting, .[1].queues.promise | length], .[0].cut, .[1].cut, last.cut'
  equal "$(steps "[$lists]" --queues run.loop)" '[[200,200],["waiting"],["promise","waiting"],[]]'
  # The timer is waiting or due, by how long the script took.
  equal "$(steps ".[0].waiting += .[0].queues.timers | [$lists]" --queues --max-listed 2000 run.loop)" '[[1002,500],[],[],[]]'
  equal "$(steps '.[1].queues.promise' --queues run.loop)" "$(steps '[.[2:202][].id]' run.loop)"
}

@test "among hundreds of sockets, those that are waited for are those that Node counts" {
  needs_node
  cat >app.js <<'EOF'
const net = require('net');
const clients = [];
const count = () => console.log(process.getActiveResourcesInfo().filter((name) => /^TCP/.test(name)).length);
const changes = [() => {}, () => clients[77].unref(), () => clients.slice(100, 150).reverse().forEach((each) => each.unref()),
  () => clients[120].ref(), () => clients.splice(0, 9).forEach((each) => each.unref())];
const server = net.createServer(() => clients.length === 150 && next()).listen(0, '127.0.0.1', connect);
function connect() {
  if (clients.length < 150) clients.push(net.connect(server.address().port, '127.0.0.1', connect));
}
function next() {
  setTimeout(function change() {
    if (changes.length === 0) process.exit();
    changes.shift()();
    count();
    next();
  }, 50);
}
EOF
  loopscope record -o run.loop app.js >counted
  equal "$(wc -l <counted)" 5
  # The next timer waits too.
  equal "$(steps '.[] | select(.stdout != "") | .waiting | length - 1' --queues --max-listed 999 run.loop)" "$(cat counted)"
}

@test "a callback has line steps wherever it lies in a minified bundle" {
  needs_node
  node "$COST/make-bundle.js" 1000 >bundle.js
  behaves_as_under_node bundle.js
  equal "$(steps 'map(.max_depth)' run.loop)" "[3,1]"
}

@test "V8's coverage of a large program is as it would have been" {
  needs_node
  node -e 'for (let i = 0; i < 300; i++) console.log(`function f${i}(x) {\n  if (x) return 1;\n  return 2;\n}\nf${i}(${i % 2});`)' >app.js
  NODE_V8_COVERAGE=plain node app.js
  NODE_V8_COVERAGE=watched loopscope record -o run.loop app.js
  covered() { jq -c '.result[] | select(.url | startswith("file:")) | [.url, .functions]' "$1"/*.json; }
  contains "$(covered plain)" '"count":0'
  equal "$(covered watched)" "$(covered plain)"
}

@test "a search and a narrowing go through a long run, over several frames" {
  needs_node
  printf '%s\n' 'setImmediate(function first() { setTimeout(function sought() {}, 200); });' \
    'for (let i = 0; i < 15e4; i++) setImmediate(() => {});' >app.js
  loopscope record -o run.loop app.js
  open_terminal "loopscope --no-animation run.loop"
  sees "of 150003"
  press / s o u g h t Enter
  sees "step 150003 of"
  press / f i r s t Enter
  sees "step 2 of"
  press o Right
  sees "sought  has run"
  press / '~' Enter
  sees "No label or output has"
}
