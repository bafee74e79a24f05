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
