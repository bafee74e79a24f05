#!/usr/bin/env bats
# A C program on the engine behaves as it does alone, which is the oracle.

load helpers

build() {
  # shellcheck disable=SC2046
  cc "$1" -o program $(sed -n 's/^WATCHABLE_CFLAGS = //p' "$BUILD_DIR/Makefile") -I"$ROOT/src/engine" \
    "$BUILD_DIR/libloopscope.a" $(pkg-config --cflags --libs libuv) -ldl -pthread
}

@test "stdio, signal handlers, uv_walk, hooks and children are the program's own" {
  for file in "$TESTS"/cases/engine/*; do
    echo "$file"
    build "$file"
    ./program >alone.out
    timeout 60 loopscope record -o run.loop ./program >probed.out
    diff alone.out probed.out
    [[ $file != */buffered.c ]] || continue
    equal "$(steps "$PRINTED" run.loop)" "$(cat alone.out)"
    equal "$(steps "$PRINTED" ./program)" "$(cat alone.out)"
  done
}

@test "what stdio buffers belongs to the step that printed it" {
  build "$TESTS/cases/engine/buffered.c"
  loopscope record -o run.loop ./program >/dev/null
  for target in run.loop ./program; do
    equal "$(steps 'map([placed, .stdout])' $target)" '[["main","first\n"],["later:14","second 2\nthird\n"]]'
  done
}

@test "a program with hooks of its own keeps its steps" {
  build "$TESTS/cases/engine/own-hooks.c"
  equal "$(steps "$OUTLINE" ./program)" "main/main timers/timers"
}

@test "a deadline is on the program's clock" {
  build "$TESTS/programs/sleep-until.c"
  contains "$(timeout 60 loopscope print --skip-waits ./program)" "woke, and time() agrees"
}

@test "a program in a folder named src/engine keeps its lines" {
  mkdir -p src/engine
  cp "$TESTS/cases/engine/wide.c" src/engine/loop.c
  build src/engine/loop.c
  equal "$(steps 'last | [placed, .max_depth]' ./program)" '["later:11",1]'
}

@test "a C source is built and run, and leaves nothing behind" {
  mkdir temporary
  cp "$ROOT/demos/c-phases.c" ./-my.prog.c
  export TMPDIR=$PWD/temporary
  equal "$(steps 'map([.queue, .line, .stdout])' ./-my.prog.c)" "$(steps 'map([.queue, .line, .stdout])' demo:c-phases)"
  equal "$(steps 'last.file' ./-my.prog.c)" "$(realpath ./-my.prog.c)"
  run -139 loopscope record -o run.loop "$TESTS/programs/crashes.c"
  equal "$(ls temporary)" ""
  CC=/nowhere run -1 loopscope print ./-my.prog.c
  contains "$output" "cannot find the C compiler"
  echo 'int main(void) { return 0; }' >plain.c
  run -1 loopscope print plain.c
  contains "$output" "plain.c is not built on loopscope's engine"
}

@test "a compiler's error is shown at its line, and e mends it" {
  sed 's/ls_print("3")/ls_prnt("3")/' "$ROOT/demos/c-timeout.c" >bad.c
  run -1 loopscope print bad.c
  contains "$output" "bad.c:$(grep -n ls_prnt bad.c | cut -d: -f1):"
  open_terminal "EDITOR='sed -i s/ls_prnt/ls_print/' loopscope bad.c; EDITOR='sed -i s/3/4/' loopscope demo:c-timeout"
  sees "does not compile"
  screen | grep -A1 '✗10 *ls_prnt' | tail -n 1 | grep -q "'ls_prnt'"
  press e G
  sees "▍2"
  press q
  sees "c-timeout.c"
  press e
  sees "main prints something else"
  shows "▍4"
}
