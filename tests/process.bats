#!/usr/bin/env bats
# Signals, job control, children and standard input are as they would be without us.

load helpers

# It writes its pid, and then the name of each signal that it gets. Two of a kind may be merged, so
# each is awaited before the next is sent.
write_listener() {
  cat >listen.js <<'END'
const fs = require('fs');
for (const name of process.argv.slice(2)) process.on(name, () => fs.appendFileSync('got', `${name}\n`));
process.on('SIGPWR', () => setImmediate(process.exit));
fs.writeFileSync('pid', `${process.pid}`);
setInterval(() => {}, 1000);
END
}

state_is() {
  [[ $(ps -o stat= -p "$2") == "$1"* ]]
}

has_lines() {
  [ "$(wc -l <got)" -ge "$1" ]
}

@test "under record a signal arrives once, whether it is sent to loopscope or to its group" {
  needs_node
  write_listener
  names=(SIGHUP SIGINT SIGQUIT SIGUSR1 SIGUSR2 SIGALRM SIGTERM SIGTSTP SIGCONT SIGWINCH SIGPIPE SIGABRT SIGCHLD)
  setsid loopscope record -o run.loop listen.js "${names[@]}" 3>&- &
  eventually test -s pid
  count=0
  for name in "${names[@]}"; do
    for receiver in $! -$!; do
      kill -"$name" -- "$receiver"
      eventually has_lines $((++count))
      echo "$name" >>expected
    done
  done
  kill -PWR $!
  wait $!
  diff expected got
}

@test "under record Ctrl-C arrives once, and so does a signal from the same terminal's shell" {
  needs_node
  write_listener
  open_terminal "trap : INT; loopscope record -o run.loop listen.js SIGINT"
  eventually test -s pid
  press C-c
  eventually has_lines 1
  kill -INT "$(viewer_pid)"
  eventually has_lines 2
  kill -PWR "$(viewer_pid)"
  sees "ended: 0"
  equal "$(xargs <got)" "SIGINT SIGINT"
}

@test "record stops when the program does, by Ctrl-Z or by its own signal" {
  needs_node
  echo 'process.stdin.on("data", () => process.kill(process.pid, "SIGTSTP")); console.log(6 * 7);
    let n = 0; process.on("SIGCONT", () => console.log("going on", ++n));' >stop.js
  open_terminal "HOME=$PWD bash --norc -i"
  press "loopscope record -o run.loop stop.js" Enter
  sees 42
  press C-z
  sees Stopped
  press "clear; fg" Enter
  sees "going on 1"
  press Enter
  sees Stopped
  press fg Enter
  sees "going on 2"
}

@test "Ctrl-Z in the viewer, or in print, stops the program too" {
  needs_node
  write_listener
  open_terminal "HOME=$PWD bash --norc -i"
  for command in "" print; do
    rm -f pid
    press "clear; loopscope $command listen.js" Enter
    eventually test -s pid
    press C-z
    sees Stopped
    eventually state_is T "$(cat pid)"
    press fg Enter
    eventually state_is S "$(cat pid)"
    viewer=$(viewer_pid)
    press C-c
    eventually is_gone "$viewer"
  done
}

@test "Ctrl-Z in the editor suspends everything, and fg returns to the editor" {
  needs_node
  write_listener
  printf '#!/bin/sh\necho in editor; read -r line; echo "console.log($line)" >"$1"\n' >editor
  chmod +x editor
  open_terminal "HOME=$PWD EDITOR=./editor bash --norc -i"
  press "loopscope listen.js" Enter
  eventually test -s pid
  press e
  sees "in editor"
  press C-z
  sees Stopped
  eventually state_is T "$(cat pid)"
  press fg Enter
  eventually state_is S "$(cat pid)"
  press "6 * 7" Enter
  sees "console.log(6 * 7)"
  press G
  sees "▍42"
}

@test "r gives a file on standard input again" {
  needs_node
  echo 'const fs = require("fs"); fs.appendFileSync("got", `[${fs.readFileSync(0)}]${require("os").EOL}`);' >read.js
  printf 'skipped\nrest' >input
  open_terminal "{ read -r _; loopscope read.js; } <input"
  eventually has_lines 1
  press r
  eventually has_lines 2
  equal "$(xargs <got)" "[rest] [rest]"
}

@test "a child that was detached outlives a normal exit, and can go on writing" {
  needs_node
  echo 'require("child_process").spawn("sh", ["-c", "until [ -e go ]; do sleep 0.02; done; echo late && touch done"],
    { detached: true, stdio: ["ignore", "inherit", "ignore"] }).unref();' >detach.js
  for command in print "record -o run.loop"; do
    rm -f go "done"
    # shellcheck disable=SC2086
    loopscope $command detach.js >out 3>&-
    touch go
    eventually test -e "done"
  done
  eventually grep -q late out
}

@test "a viewer that is killed orphans nothing, however far it has gone" {
  needs_node
  cat >family.js <<'END'
const { spawn } = require('child_process');
spawn('sh', ['-c', 'sleep 600 & echo $! >>got; wait']);
spawn('sh', ['-c', 'setsid sleep 600 & echo $! >>got'], { detached: true, stdio: 'ignore' });
require('fs').appendFileSync('got', `${process.pid}\n`);
END
  open_terminal "loopscope family.js"
  eventually has_lines 3
  kill -KILL "$(viewer_pid)"
  while read -r pid; do eventually is_gone "$pid"; done <got
}

@test "nothing is left for the first process of a container to reap" {
  cat >adopter.c <<'END'
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
int main(int argc, char **argv) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  return system(argv[argc - 1]) != 0 || wait(NULL) != -1;
}
END
  cc -o adopter adopter.c
  ./adopter 'loopscope print demo:c-tour >printed'
  ./adopter 'loopscope record -o run.loop demo:c-tour'
  [ -s printed ]
}

@test "record keeps what a child writes, in its place" {
  needs_node
  echo 'console.log(1); setImmediate(() => { require("child_process").execSync("echo 2; echo 3 >&2", { stdio: "inherit" }); console.log(4); });' >child.js
  behaves_as_under_node child.js
  equal "$(steps 'map([.stdout, .stderr])' run.loop)" '[["1\n",""],["2\n4\n","3\n"]]'
  equal "$(loopscope record -o run.loop child.js 2>&1 | xargs)" "1 2 3 4"
}

@test "under record a child has a terminal if the program has, and a pager gets its keys" {
  needs_node
  cat >pager <<'END'
[ -t 1 ] && [ -t 2 ] && stty size <&1
exec 4<"$(tty <&2)"
stty -icanon -echo <&4
echo press
echo "got $(head -c 1 <&4)"
stty icanon echo <&4
END
  open_terminal "loopscope record -o run.loop -e 'child_process.execSync(\"sh pager\", { stdio: \"inherit\" })'"
  sees press
  press k
  sees "ended: 0"
  equal "$(steps "$PRINTED" run.loop | xargs)" "24 80 press got k"
  contains "$(stty -a -F "$(terminal display -p '#{pane_tty}')")" " icanon iexten echo "
}

@test "a Node that drops LD_PRELOAD gets a message before the program runs" {
  needs_node
  printf '#!/bin/sh\nunset LD_PRELOAD\nexec "%s" "$@"\n' "$(command -v node)" >shim
  chmod +x shim
  run -1 loopscope print --node ./shim -e 'console.log("it" + " ran")'
  contains "$output" "ignores or removes LD_PRELOAD"
  lacks "$output" "it ran"
  lacks "$output" TypeError
}

@test "a program that listens is not held" {
  needs_node
  echo 'const server = require("net").createServer().listen(0, "127.0.0.1");
    let n = 0; (function again() { if (++n < 1e5) setImmediate(again); else require("fs").writeFileSync("done", ""); })();' >busy.js
  open_terminal "loopscope busy.js"
  eventually test -e "done"
  shows "step 0"
  lacks "$(screen)" "held"
}
