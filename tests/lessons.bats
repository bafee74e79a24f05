#!/usr/bin/env bats
# The demos, and the expectations that their comments state.

load helpers

words() {
  steps "$PRINTED" "demo:$1" | xargs
}

check_first_six() {
  equal "$(words "$1stack")" "1 2 3"
  equal "$(words "$1timeout")" "1 3 2"
  equal "$(words "$1timers")" "1 2 boo foo"
  equal "$(words "$1mixed")" "1 A B 2 baz boo foo"
  equal "$(words "$1microtasks")" "1 2 boo foo"
  equal "$(words "$1phases")" "8 3 2 1 4 7 6 5"
  equal "$(steps "$OUTLINE" "demo:$1phases")" \
    "main/main nextTick/main promise/main check/check poll/poll nextTick/poll check/check timers/timers"
}

check_expectations() {
  local file=$ROOT/demos/$1 said
  echo "$1"
  loopscope print --json "demo:${1%.*}" >steps.json
  said=$(jq -rs "$PRINTED"' | rtrimstr("\n") | gsub("\n"; " | ")' steps.json)
  grep -Fx "/// Prints: $said" "$file"
  if grep -q '^/// Steps:' "$file"; then
    equal "$(jq -rs "$OUTLINE" steps.json)" "$(sed -n 's|^/// Steps: ||p' "$file" | xargs)"
  fi
}

@test "the first six demos print what the design says" {
  needs_node
  check_first_six ""
}

@test "so do their twins in C" {
  check_first_six c-
}

@test "each twin takes the steps of its original" {
  needs_node
  for name in stack timeout timers mixed microtasks phases; do
    equal "$(steps 'map([.queue, .phase, .stdout])' "demo:c-$name")" \
      "$(steps 'map([.queue, .phase, .stdout])' "demo:$name")"
  done
}

@test "each JavaScript lesson's expectations hold, under plain Node and under loopscope" {
  needs_node
  mapfile -t files < <(grep '\.m\?js$' "$ROOT/demos/course")
  for file in "${files[@]}"; do
    node "$ROOT/demos/$file" >"$file.out" &
    # Only the two that wait for seconds run side by side.
    [[ $file == timers.js || $file == mixed.js ]] || wait $!
  done
  wait
  for file in "${files[@]}"; do
    grep -Fx "/// Prints: $(jq -rRs 'rtrimstr("\n") | gsub("\n"; " | ")' "$file.out")" "$ROOT/demos/$file"
    check_expectations "$file"
  done
}

@test "each C lesson's expectations hold" {
  while read -r file; do check_expectations "$file"; done < <(grep '\.c$' "$ROOT/demos/course")
}

@test "a demo's waits are skipped, but its clock keeps them" {
  # libuv counts from the start of the millisecond in which a timer was set.
  equal "$(steps 'last.time_ms > 6499' demo:c-mixed)" true
  needs_node
  run -0 timeout 30 loopscope print --skip-waits -e \
    'const start = Date.now(); setTimeout(() => console.log(Math.round((Date.now() - start) / 6e4), "minutes"), 36e5)'
  contains "$output" "60 minutes"
}

@test "demos lists every file of the course with a title" {
  loopscope demos >list
  equal "$(cut -f1 list | sort)" "$(cd "$ROOT/demos" && printf '%s\n' *.js *.mjs *.c | cut -d. -f1 | sort)"
  equal "$(awk -F'\t' 'NF != 2 || $2 == ""' list)" ""
  [ "$(grep -vc '^c-' list)" -ge 20 ]
}
