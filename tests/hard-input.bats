#!/usr/bin/env bats
# What people will really run.

load helpers

# Opens the code in the viewer, follows it, waits for the text, and checks that keys still work and
# that quitting leaves nothing behind.
survives() {
  needs_node
  printf 'require("fs").writeFileSync("pid", `${process.pid}`);\n%s\n' "$1" >hard.js
  open_terminal "loopscope --max-steps 200000 hard.js"
  press G
  sees "$2"
  press '?'
  sees "next beat"
  press q
  sees "ended: "
  lacks "$(screen)" "ended: 1"
  is_gone "$(cat pid)"
  equal "$(pgrep -g "$(cat pid)" -r R,S,D,T)" ""
}

@test "an endless loop" {
  survives 'for (;;);' "step 1"
}

@test "an endless interval" {
  survives 'setInterval(() => console.log(n++), 1); let n = 0;' "live · turn"
}

@test "starvation by ticks" {
  survives '(function again() { process.nextTick(again); })();' "limit of steps"
}

@test "starvation by promises" {
  survives '(async () => { for (;;) await null; })();' "limit of steps"
}

@test "endless output" {
  survives 'for (;;) console.log("x".repeat(5000));' "limit of output"
}

@test "a million timers" {
  survives 'for (let i = 0; i < 1e6; i++) setTimeout(() => {}, 1e6); console.log("all", "set");' "all set"
}

@test "a million ticks" {
  survives 'for (let i = 0; i < 1e6; i++) process.nextTick(() => {});' "limit of steps"
}

@test "runaway recursion" {
  survives '(function deeper() { deeper(); })();' "Maximum call stack"
}

@test "a program that reads standard input" {
  survives 'process.stdin.on("end", () => console.log("at", "end")).resume();' "It waits for stdin"
}

@test "a program that ignores SIGTERM and has children" {
  survives 'process.on("SIGTERM", () => {}); require("child_process").spawn("sleep", ["600"]);' "child sleep"
}

@test "a child that leaves the process group" {
  survives 'const { pid } = require("child_process").spawn("sleep", ["600"], { detached: true });
    require("fs").writeFileSync("child", String(pid));' "child sleep"
  eventually is_gone "$(cat child)"
}

@test "a program that closes its descriptors" {
  survives 'for (const fd of [0, 1, 2, 63]) try { require("fs").closeSync(fd); } catch {} setImmediate(() => {});' "step 2 of 2"
}

@test "a program that kills itself loses none of its steps" {
  survives 'setImmediate(() => { console.log("last", "words"); process.kill(process.pid, "SIGKILL"); });' "killed by signal 9"
  equal "$(steps "$PRINTED" hard.js)" "last words"
}

@test "a program far ahead of the cursor is held, and let go again" {
  needs_node
  echo 'let n = 0; (function again() { if (++n < 3e5) setImmediate(again); else console.log("all", "done"); })();' >long.js
  open_terminal "loopscope long.js"
  sees "node "
  sees "held · "
  contains "$(cat "/proc/$(pgrep -P "$(viewer_pid)" -f long.js)/wchan")" futex
  lacks "$(screen)" "step 0 of"
  press G
  sees "all done"
  lacks "$(screen)" "held"
}

@test "a terminal that hangs up leaves no process" {
  needs_node
  open_terminal "loopscope -e 'process.on(\"SIGHUP\", () => {}); setInterval(() => {}, 1000)'"
  sees "node "
  viewer=$(viewer_pid)
  child=$(pgrep -P "$viewer" -f setInterval)
  terminal kill-server
  eventually is_gone "$viewer"
  eventually is_gone "$child"
}

@test "print ends an endless program at --max-steps, and lists what kept it alive" {
  needs_node
  run -3 loopscope print --max-steps 4 -e 'setInterval(function beat() {}, 1)'
  contains "$output" "interval beat #4"
  equal "$(STATUS=3 steps length --max-steps 4 -e 'setInterval(() => {}, 1)')" 4
  run -0 loopscope print --max-steps 2 demo:timeout
}

@test "print lists the same when it is interrupted" {
  needs_node
  loopscope print -e 'require("net").createServer().listen(0, "127.0.0.1")' >out 3>&- &
  eventually grep -q main out
  kill -TERM $!
  wait $! || true
  grep -E '^  server :[0-9]+, created at \[eval]:1$' out
}

@test "print | head ends quietly" {
  needs_node
  run -0 --separate-stderr bash -o pipefail -c 'loopscope print -e "setInterval(() => console.log(1), 1)" | head -n 2'
  # shellcheck disable=SC2154
  equal "$stderr" ""
  contains "${lines[1]}" main
}

@test "each limit holds under a cap on memory and time" {
  needs_node
  ! is_sanitized || skip "AddressSanitizer reserves more than any cap"
  capped() { (ulimit -d 2500000 && timeout 120 loopscope print "$@" | tail -n 8); }
  contains "$(capped -e 'for (;;) console.log("x".repeat(5000))')" "limit of output"
  contains "$(capped -e '(function again() { process.nextTick(again); })()')" "limit of steps"
  contains "$(capped -e 'for (;;) clearImmediate(setImmediate(() => {}))')" "limit of events"
  equal "$(steps 'first.max_depth' --lines 100000 -e '(function f(n) { if (n) f(n - 1); })(1100)')" 1024
}

@test "at the limit of a recording's size the program goes on" {
  needs_node
  code='const block = Buffer.alloc(1 << 20); for (let i = 0; i < 1100; i++) require("fs").writeSync(1, block); console.error("went on")'
  run -1 sh -c 'loopscope record -o /dev/null -e "$0" >/dev/null' "$code"
  contains "$output" "went on"
  contains "$output" "limit of 1 GiB"
}

@test "a source keeps its lines however it was saved" {
  needs_node
  mkdir "a b%20"
  second='/* 漢字😀 */ setImmediate(() => console.log("é"));'
  check() {
    equal "$(steps 'last | [placed, .file]' "$1")" "[\"log(\\\"é\\\"):2\",\"$(realpath "$1")\"]"
  }
  for extension in js mjs; do
    printf '\xef\xbb\xbf1;\r\n\t%s\r\n' "$second" >"a b%20/bom.$extension"
    printf '#!/usr/bin/env node\n%s' "$second" >"shebang.$extension"
    printf '1;\r%s\r' "$second" >"mac.$extension"
    printf '// \xff\xfe%70s\0\n%100000s%s\n' '' '' "$second" >"long.$extension"
    for file in "a b%20/bom" shebang mac long; do check "$file.$extension"; done
  done
  printf '\n%s\n' "$second" >UPPER.JS
  check UPPER.JS
}

@test "invalid UTF-8 and NULs in the output stay valid JSON" {
  needs_node
  equal "$(steps 'map(.stdout | explode)' -e 'process.stdout.write(Buffer.from([97, 255, 0, 98]))')" "[[97,65533,0,98]]"
}
