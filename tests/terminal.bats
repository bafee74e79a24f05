#!/usr/bin/env bats
# The real binary in a real terminal.

load helpers

CURSOR_AND_MODES='#{alternate_on} #{cursor_flag} #{mouse_any_flag} #{keypad_cursor_flag}'

is_restored() {
  equal "$(terminal display -p "$CURSOR_AND_MODES")" "0 1 0 0"
  contains "$(stty -a -F "$(terminal display -p '#{pane_tty}')")" " icanon iexten echo "
}

@test "steps forwards and back to the very same screen, and restores the terminal" {
  open_terminal "loopscope --no-animation demo:c-phases"
  sees "step 0 of 8"
  press Right Right
  sees "step 2 of 8"
  before=$(screen -e)
  press l l
  sees "step 4 of 8"
  press Left h
  sees "step 2 of 8"
  equal "$(screen -e)" "$before"
  press q
  sees "ended: 0"
  is_restored
}

@test "takes its keys from the terminal when standard input is the source, or the program's" {
  needs_node
  open_terminal "echo 'console.log(6 * 7)' | loopscope -; echo piped | loopscope -e 'process.stdin.pipe(process.stdout)'"
  sees "step 0"
  press G
  sees "▍42"
  press q
  sees "process.stdin.pipe"
  press G
  sees "▍piped"
}

@test "follows a resize, down to one cell and back" {
  open_terminal "loopscope demo:c-phases"
  sees "step 0 of 8"
  terminal resize-window -x 1 -y 1
  terminal resize-window -x 20 -y 5
  sees "Too small"
  terminal resize-window -x 120 -y 40
  sees "ls_print(\"4\");"
  eventually equal_width 120
}

equal_width() {
  equal "$(screen | sed -n 2p | wc -m)" $(($1 + 1))
}

@test "Ctrl-Z gives the terminal back, and the arrows work after fg" {
  open_terminal "HOME=$PWD bash --norc -i"
  press "loopscope demo:c-phases" Enter
  sees "step 0 of 8"
  press C-z
  sees Stopped
  equal "$(terminal display -p "$CURSOR_AND_MODES")" "0 1 0 0"
  press fg Enter
  sees "step 0 of 8"
  press Right
  sees "step 1 of 8"
}

@test "Ctrl-C and SIGTERM restore the terminal" {
  open_terminal "trap : INT; loopscope demo:c-stack; echo first: \$?; read -r _; loopscope demo:c-timeout"
  sees "step 0 of 1"
  press C-c
  sees "first: 0"
  is_restored
  press Enter
  sees "step 0 of 2"
  kill -TERM "$(viewer_pid)"
  sees "ended: 143"
  is_restored
}

@test "uses colour on the terminal's own background, unless NO_COLOR is set" {
  open_terminal "export TERM=tmux-256color; loopscope demo:c-phases; NO_COLOR=1 loopscope demo:c-timeout"
  sees "step 0 of 8"
  contains "$(screen -e)" "38;5;133m"
  lacks "$(screen -e)" "[48;"
  press q
  sees "step 0 of 2"
  lacks "$(screen -e)" "38;5;"
}

@test "draws in ASCII outside a UTF-8 locale" {
  open_terminal "LC_ALL=C loopscope demo:c-phases"
  press Right
  sees "step 1 of 8"
  shows "+ Call stack -"
  lacks "$(screen | head -n 23)" "?"
  run -1 grep -P '[^\x00-\x7f]' <(screen)
}

@test "plain terminals give a usable screen, and a dumb one a message" {
  open_terminal "for TERM in vt100 linux screen dumb; do export TERM; echo \"on \$TERM\"; read -r _; loopscope demo:c-timeout; done"
  for name in vt100 linux screen; do
    sees "on $name"
    press Enter
    sees "step 0 of 2"
    press Right
    sees "step 1 of 2"
    press q
  done
  sees "on dumb"
  press Enter
  sees "cannot move its cursor"
  sees "ended: 1"
}

@test "paused, it is never woken" {
  open_terminal "loopscope --no-animation demo:c-phases"
  press Right
  sees "step 1 of 8"
  pid=$(viewer_pid)
  wakeups() { grep ^voluntary_ctxt "/proc/$pid/status"; }
  # Starting thirty other programs takes far longer than any of the viewer's timers.
  is_still() {
    local before
    before=$(wakeups)
    for _ in {1..30}; do screen >/dev/null; done
    equal "$(wakeups)" "$before"
  }
  eventually is_still
}

@test "the list opens a lesson, n the next, and the mouse enlarges a panel" {
  open_terminal "TERM=xterm-256color PATH=/nowhere '$BUILD_DIR/loopscope'"
  sees "C engine only"
  press Down Enter
  sees "A timer of 0 ms, in C"
  press n
  sees "Two timers, in C"
  press -l $'\e[<0;5;2M\e[<0;5;2m'
  sees "ls_set_timeout(boo, NULL, 1000);"
  lacks "$(screen)" "Call stack"
}

@test "a pasted puzzle runs, and one key straightens its quotes" {
  needs_node
  open_terminal loopscope
  sees Lessons
  # shellcheck disable=SC1112
  printf 'setTimeout(() => console.log(‘it’s late’))\nconsole.log(“now”)\n' | terminal load-buffer -
  terminal paste-buffer -p
  press Right
  sees "has curly"
  press t G
  sees "▍it’s late"
  press q
  sees "is kept in"
}

@test "e edits a copy of a demo, and the file itself otherwise" {
  needs_node
  original=$(cat "$ROOT/demos/stack.js")
  echo 'console.log(1 + 1)' >own.js
  open_terminal "export EDITOR='sed -i s/1/666/'; loopscope demo:stack; loopscope own.js"
  sees "step 0 of 1"
  press e
  sees "count(666)"
  equal "$(cat "$ROOT/demos/stack.js")" "$original"
  press q
  sees "own.js ·"
  press e G
  sees "▍667"
  echo 'console.log("changed")' >own.js
  press r G
  sees "▍changed"
}

@test "G follows a live server, stepping back works, and S saves the run" {
  needs_node
  cat >server.js <<'END'
const server = require('http').createServer(function serve(request, response) {
  console.log('for', request.url);
  response.end();
}).listen(0, '127.0.0.1', () => require('fs').writeFileSync('port', `${server.address().port}`));
END
  open_terminal "loopscope server.js"
  press G
  eventually test -s port
  for path in one two; do
    node -e "http.get('http://127.0.0.1:$(cat port)/$path', { agent: false })" >/dev/null
    sees "for /$path"
  done
  press a
  sees "server :$(cat port), created at server.js:4"
  press Escape
  sees "Enter next"
  press Left Left
  sees "GET /one  has run"
  lacks "$(screen)" "for /two"
  press S Enter
  sees "Saved as server.loop"
  equal "$(STATUS=1 steps "$PRINTED" server.loop | xargs)" "for /one for /two"
  press S Enter
  sees "File exists"
}

@test "a real wait is shown as sleep, counting down" {
  needs_node
  open_terminal "loopscope -e 'setTimeout(function later() {}, 600000)'"
  press Right Right
  sees asleep
  counts_down() { screen | grep -qE 'later [░▒█]+ +59[0-9]\.[0-9] s'; }
  eventually counts_down
}
