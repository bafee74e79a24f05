#!/usr/bin/env bats

load helpers

STABLE='map(del(.time_ms, .duration_ms, .late_ms, .turn, .joined, .race, .id, .parent))'

@test "a live run and its recording give the same steps for every demo" {
  loopscope demos >list
  grep -q '^c-tour' list
  while read -r name _; do
    [[ $name == c-* ]] || { command -v node >/dev/null && [ -f "$BUILD_DIR/probe-node.so" ]; } || continue
    loopscope record -o run.loop "demo:$name" >/dev/null
    case $name in
    race | thread-pool) filter='map(.name) | sort' ;;                # a real race fixes only the set of steps
    worker) filter="group_by(.loop)[] | map(del(.step)) | $STABLE" ;; # loops run side by side
    *) filter=$STABLE ;;
    esac
    equal "$name $(steps "$filter" run.loop)" "$name $(steps "$filter" "demo:$name")"
  done <list
}

@test "a recording needs neither Node nor its source, and holds no secret" {
  needs_node
  echo 'setImmediate(function later() { console.log("hello"); });' >app.js
  SECRET=swordfish loopscope record -o run.loop app.js hunter2
  rm app.js
  run -1 grep -e swordfish -e hunter2 run.loop
  contains "$(PATH=/nowhere "$BUILD_DIR/loopscope" handout -o - run.loop)" "function later()"
}

version_of() {
  od -An -tu4 -j12 -N4 "$1" | xargs
}

@test "the sample of each format version opens whole" {
  for sample in "$TESTS"/recordings/version-{1,2}.loop; do
    equal "$(steps "$OUTLINE" "$sample")" \
      "main/main nextTick/main promise/main check/check poll/poll nextTick/poll check/check timers/timers"
    equal "$(steps "$PRINTED" "$sample" | xargs)" "8 3 2 1 4 7 6 5"
  done
  equal "$(steps '.[0].settled[0] | [.name, .state, .value] | join(" ")' --values "$sample")" "Promise.resolve() fulfilled undefined"
  contains "$(steps '.[0].values.buffer' --values "$sample")" "<Buffer "
}

@test "version 1 gives the steps that 1.0.0 printed for it, and does so when saved as version 2" {
  loopscope record -o saved-again.loop "$TESTS/recordings/version-1.loop"
  equal "$(version_of "$TESTS/recordings/version-1.loop") $(version_of saved-again.loop)" "1 2"
  stem='.name |= sub("(:|, line | #|#)[0-9]+.*"; "")'
  for sample in "$TESTS/recordings/version-1.loop" saved-again.loop; do
    loopscope print --json --queues --internal "$sample" >steps.json
    # Fields may be added. A name no longer ends in its line.
    jq -cs --slurpfile old "$TESTS/recordings/version-1.jsonl" \
      ".[] | with_entries(select(.key | in(\$old[0]))) | $stem" steps.json | diff - <(jq -c "$stem" "$TESTS/recordings/version-1.jsonl")
  done
}

# Writes these bytes, given in decimal, as the one block of a recording of version 2.
write_recording() {
  local bytes
  bytes=$(printf '\\0%o' "$@")
  printf '\x89LOOPSCOPE\r\n\x02\0\0\0%b\0\0\0%b\xff\xff\xff' "\\0$(printf %o $#)" "\\0$(printf %o $((255 - $#)))"
  printf %b "$bytes" | gzip | tail -c 8 | head -c 4 # its CRC-32
  printf %b "$bytes"
}

@test "events and fields of a later loopscope are passed over and saved again" {
  events=(
    0 0 0                   # start
    4 0 0                   # the origin of a script
    8 8 0 1 1               # is scheduled, as the user's
    0 2 1 0                 # a second loop starts
    99 5 232 7 42 1 120     # an unknown event after 1 ms, with a field and a text
    11 4 0 1                # the script begins
    15 7 1 0 1 1 98         # the second loop, a launcher, prints "b"
    15 21 0 1 0 0 0 7 1 97  # the first prints "a", with two more fields
    13 0 0 17 2 1 0 17 0 0  # it ends; the second loop exits, and the first
  )
  write_recording "${events[@]}" >later.loop
  equal "$(steps 'map([.name, .time_ms, .stdout])' later.loop)" '[["main",1,"ba"]]'
  loopscope record -o again.loop later.loop
  cmp later.loop again.loop
}

@test "a recording cut anywhere opens up to the cut and says so" {
  sample=$TESTS/recordings/version-1.loop
  whole=$(steps "$PRINTED" "$sample")
  size=$(wc -c <"$sample")
  for ((length = 1; length < size; length += 97)); do
    head -c $length "$sample" >cut.loop
    run -1 --separate-stderr loopscope print --json cut.loop
    # shellcheck disable=SC2154
    contains "$stderr" "cut short"
    part=$(jq -j .stdout <<<"$output")
    [[ $whole == "$part"* ]]
  done
  contains "$part" 7
}

@test "a changed byte, or a newer version, gets a message" {
  sample=$TESTS/recordings/version-1.loop
  for offset in 6 17 30 400 $(($(wc -c <"$sample") - 2)); do
    cat "$sample" >damaged.loop
    printf '\252' | dd of=damaged.loop bs=1 seek="$offset" conv=notrunc 2>/dev/null
    run -1 loopscope print damaged.loop
    contains "$output" "damaged"
  done
  cat "$sample" >newer.loop
  printf '\143' | dd of=newer.loop bs=1 seek=12 conv=notrunc 2>/dev/null
  run -1 loopscope print newer.loop
  contains "$output" "format version 99"
}

@test "a recorder that is killed leaves its steps, and no program" {
  needs_node
  loopscope record -o run.loop -e 'console.log(process.pid); setInterval(() => {}, 1)' >pid 3>&- &
  has_steps() { [ "$(STATUS=1 steps length run.loop)" -gt 5 ]; }
  eventually has_steps
  kill -KILL $!
  eventually is_gone "$(cat pid)"
  contains "$(loopscope print run.loop 2>&1)" "cut short"
}

@test "when the disk fills the program goes on, and record says so" {
  run -1 loopscope record -o /dev/full demo:c-timeout
  contains "$output" "2"
  contains "$output" "No space left"
}

@test "no command overwrites its input, or anything if the run cannot start" {
  cat "$TESTS/recordings/version-1.loop" >run.loop
  ln -s run.loop link
  echo "kept" | tee library.js >old
  for command in record cast handout; do
    run -1 loopscope $command --force -o link run.loop
    contains "$output" "an input of this run"
    run -1 loopscope $command -o library.js demo:c-stack
    run -1 loopscope $command --force -o old --node true -e 1
    run -1 loopscope $command -o new --node true -e 1
    run -1 loopscope $command -o no/such/folder demo:c-stack
  done
  cmp run.loop "$TESTS/recordings/version-1.loop"
  equal "$(cat library.js old | xargs)" "kept kept"
  equal "$(echo old* new*)" "old new*"
}
