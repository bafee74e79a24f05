#!/usr/bin/env bats
# Casts and handouts.

load helpers

SAMPLE=$TESTS/recordings/version-1.loop
HOSTILE='console.log("\x1b]0;title\x07\x1b[2J\x9b31m <script>x</script> | `tick` [a](b) \\| \u202e"); setImmediate(() => console.log("<b>|*"))'

@test "a cast is asciicast v2 with a marker at each step, the same every time" {
  loopscope cast -o one.cast --size 100x30 "$SAMPLE"
  NO_COLOR=1 LC_ALL=C TERM=dumb loopscope cast -o two.cast --size 100x30 "$SAMPLE"
  cmp one.cast two.cast
  equal "$(jq -cs 'first | [.version, .width, .height]' one.cast)" "[2,100,30]"
  equal "$(jq -s '.[1:] | map(.[0]) | . == sort' one.cast)" true
  equal "$(jq -s '.[1:] | map(select(.[1] == "m")) | length' one.cast)" 8
  equal "$(grep -c '\[2J' one.cast)" 1
}

@test "a cast takes a speed, a view and a range of steps" {
  loopscope cast -o slow.cast "$SAMPLE"
  loopscope cast -o fast.cast --speed 4 "$SAMPLE"
  equal "$(jq -n "$(tail -n 1 slow.cast | jq first) / $(tail -n 1 fast.cast | jq first) | round")" 4
  loopscope cast -o part.cast --steps 3-5 --view basic "$SAMPLE"
  equal "$(jq -cs '.[1:] | map(select(.[1] == "m") | .[2][:1])' part.cast)" '["3","4","5"]'
  grep -q Callback part.cast
  run -1 loopscope cast -o none.cast --steps 9 "$SAMPLE"
}

@test "asciinema plays a cast" {
  needs asciinema
  loopscope cast -o run.cast --speed 100 "$SAMPLE"
  open_terminal "HOME=$PWD asciinema play -i 0.001 run.cast"
  sees "ended: 0"
  shows "the process exits with status 0"
}

@test "at each marker a real terminal shows the viewer's screen, colours included" {
  loopscope cast -o run.cast "$SAMPLE"
  open_terminal "TERM=tmux-256color loopscope --no-animation '$SAMPLE'"
  terminal new-session -d -s player -x 80 -y 24 "mkfifo bytes && while :; do cat bytes; done"
  eventually test -p bytes
  # How a blank cell is styled cannot be seen, and differs.
  picture() { screen -t "$1" && screen -e -t "$1" | awk -f "$TESTS/styled-cells.awk"; }
  same_screens() { diff <(picture 0:) <(picture player); }
  for step in 1 2 3 4 5 6 7 8; do
    jq -js --arg step "$step " '.[1:] | .[:(map(.[1] == "m" and (.[2] | startswith($step))) | index(true))][]
      | select(.[1] == "o") | .[2]' run.cast >bytes
    press -t 0: Right
    eventually same_screens
    contains "$(screen -t player)" "step $step of 8"
  done
}

@test "the viewer inside asciinema rec clears the screen once and sends little" {
  needs asciinema
  open_terminal "HOME=$PWD asciinema rec -q -c \"loopscope '$SAMPLE'\" hand.cast"
  for step in 0 1 2 3 4 5 6 7 8; do
    sees "step $step of 8"
    press Right
  done
  press q
  sees "ended: 0"
  [ "$(grep -c -e '\[2J' -e '\[H\\u001b\[J' hand.cast)" -le 1 ]
  [ "$(wc -c <hand.cast)" -lt 100000 ]
}

@test "a handout has the source and a row for each step, which --blank leaves empty" {
  needs cmark-gfm
  loopscope handout -o answers.md "$SAMPLE"
  cmark-gfm -e table answers.md >answers.html
  grep -q 'process.nextTick' answers.html
  equal "$(grep -c '<tr>' answers.html) $(grep -c '<td' answers.html)" "9 56"
  equal "$(grep '^| [0-9]' answers.md | cut -d'|' -f7 | tr -d '`' | xargs)" "8 3 2 1 4 7 6 5"
  loopscope handout --blank -o blank.md "$SAMPLE"
  equal "$(cmark-gfm -e table blank.md | grep -c '<td></td>')" 48
  lacks "$(cat blank.md)" "From poll"
}

@test "a program's text stays text in print, a cast and a handout" {
  needs_node
  needs cmark-gfm
  name=$'<i>\e[7m*x*.js'
  echo "$HOSTILE" >"$name"
  loopscope print "$name" >text
  loopscope handout -o sheet.md "$name"
  run -1 grep -P '[\x00-\x09\x0b-\x1f\x{80}-\x{9f}\x{202e}]' text sheet.md
  cmark-gfm --unsafe -e table sheet.md >sheet.html
  run -1 grep -e '<script' -e '<b>' -e '<i>' -e '<a ' -e '<em>' sheet.html
  equal "$(grep -c '<td' sheet.html)" 14
  loopscope cast -o run.cast "$name"
  # Of all sequences, only those that move the cursor, set a style or clear the screen at the start.
  equal "$(jq -js '.[1:][] | .[2] | gsub("\u001b\\[([0-9;]*[HGm]|\\?25[hl])"; "")' run.cast | grep -aoP '[\x00-\x1f\x{80}-\x{9f}].{0,3}')" $'\e[2J'
}

@test "an endless program is cut, and an interrupted one leaves the old file" {
  needs_node
  for command in cast handout; do
    run -3 loopscope $command -o out --max-steps 5 -e 'setInterval(() => {}, 1)'
    contains "$output" "limit of steps"
    grep -q "interval 1 ms #4" out
    cp out old
    rm -f started
    loopscope $command -o out -e 'require("fs").writeFileSync("started", ""); setInterval(() => {}, 1000)' 3>&- &
    eventually test -e started
    kill -TERM $!
    wait $! || true
    cmp out old
    rm out
  done
}

@test "long work shows its progress on a terminal" {
  needs_node
  open_terminal "loopscope handout -o out.md -e 'setInterval(() => {}, 20)'"
  sees "Running: "
}

@test "a handout has the narration, the words of its view, and the calls of a lesson on the stack" {
  needs_node
  loopscope handout -o sheet.md demo:microtasks
  grep -q '^- Line 2: A timer is a task' sheet.md
  grep -q '| microtask queue |' sheet.md
  loopscope handout -o sheet.md --view basic demo:microtasks
  run -1 grep -i -e phase -e 'timers queue' sheet.md
  loopscope handout -o sheet.md demo:stack
  # shellcheck disable=SC2016
  grep -qF '| `double(1)`<br>`count(1)`<br>`main` |' sheet.md
  loopscope handout -o sheet.md --blank demo:microtasks
  # shellcheck disable=SC2016
  grep -qF 'Choose from `boo`, `foo`, `main`.' sheet.md
  lacks "$(cat sheet.md)" "A timer is a task"
}
