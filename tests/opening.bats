#!/usr/bin/env bats
# What any build can do, even one without the probe.

load helpers

SAMPLE=$TESTS/recordings/version-2.loop

@test "every command takes a recording" {
  equal "$(steps "$PRINTED" "$SAMPLE" | xargs)" "8 3 2 1 4 7 6 5"
  contains "$(loopscope report "$SAMPLE")" "No findings"
  loopscope record -o again.loop "$SAMPLE"
  equal "$(steps length again.loop)" 8
  for command in cast page handout; do
    contains "$(loopscope $command -o - "$SAMPLE")" "nextTick"
  done
}

@test "the viewer steps through one" {
  open_terminal "loopscope --no-animation '$SAMPLE'"
  press G
  sees "step 8 of 8"
  press q
  sees "ended: 0"
}

@test "without the probe, whatever would run is refused with the reason" {
  [ ! -f "$BUILD_DIR/probe-engine.so" ] || skip "this build has the probe"
  echo 'require("fs").writeFileSync("ran", "")' >app.js
  cp "$ROOT/demos/c-stack.c" .
  for target in app.js c-stack.c demo:stack demo:c-stack "--exec sh"; do
    # shellcheck disable=SC2086
    run -1 loopscope print $target
    contains "$output" "built without its probe"
  done
  [ ! -e ran ]
}
