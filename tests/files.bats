#!/usr/bin/env bats
# Saving a run costs nobody a file, or a secret.

load helpers

write_project() {
  umask 022
  echo 'exports.password = "swordfish";' >config.js
  echo 'exports.later = () => setImmediate(function shared() {});' >library.js
  echo 'require("./config"); require("./library").later();' >app.js
}

mode_of() {
  stat -c %a "$@" | xargs
}

@test "a file is replaced only if it is empty, of the same format, or forced" {
  for command in record cast handout; do
    for text in '{"version":2,"width":80,"height":24}' '# Notes'; do
      echo "$text" >out
      run -1 loopscope $command -o out demo:c-stack
      contains "$output" "--force"
      equal "$(cat out)" "$text"
    done
    loopscope $command --force -o out demo:c-stack
    lacks "$(head -n 1 out)" Notes
    cp out forced
    loopscope $command -o out demo:c-timeout
    run -1 cmp out forced
    : >out
    loopscope $command -o out demo:c-stack
    [ -s out ]
  done
}

@test "a forced recording leaves the file to the program until the end, and spares a source" {
  needs_node
  write_project
  echo '{ "answer": 42 }' >data.json
  equal "$(loopscope record --force -o data.json -e 'console.log(require("./data.json").answer)')" 42
  equal "$(steps "$PRINTED" data.json)" 42
  run -1 loopscope record --force -o config.js app.js
  contains "$output" "the recording is kept as"
  equal "$(cat config.js)" 'exports.password = "swordfish";'
}

@test "a saved file is no more readable than the most private source in it" {
  needs_node
  write_project
  for command in record cast handout; do
    for mode in 644 640 600; do
      chmod $mode library.js
      loopscope $command -o $command.out app.js
      equal "$command $(mode_of $command.out)" "$command $mode"
    done
  done
  loopscope handout -o from-recording.md record.out
  loopscope cast -o - app.js >redirected.cast
  equal "$(mode_of from-recording.md redirected.cast)" "600 600"
}

@test "a folder keeps a source private, unless the saved file is in it too" {
  needs_node
  mkdir -m 700 home
  (cd home && write_project)
  umask 022
  loopscope record -o outside.loop home/app.js
  loopscope record -o home/inside.loop home/app.js
  equal "$(mode_of outside.loop home/inside.loop)" "600 644"
}

@test "a saved file holds only the sources that it needs, and they are named" {
  needs_node
  write_project
  chmod 600 config.js
  run -0 loopscope handout -o sheet.md app.js
  equal "$output" "loopscope: sheet.md also holds source from library.js"
  lacks "$(cat sheet.md)" swordfish
  equal "$(mode_of sheet.md)" 644
  run -0 loopscope record -o run.loop app.js
  equal "$output" "loopscope: run.loop also holds source from config.js, library.js"
  echo swordfish >secret
  loopscope record -o forged.loop -e "throw { stack: ' at $PWD/secret:1:1' }" || true
  lacks "$(strings forged.loop)" swordfish
}

@test "S saves as privately, and names the other sources" {
  needs_node
  write_project
  chmod 600 config.js
  open_terminal "loopscope app.js"
  sees "step 0 of 2"
  press S Enter
  sees "Saved as app.loop. It also holds source from config.js, library.js"
  equal "$(mode_of app.loop)" 600
}

@test "a recording is whole, or record fails, whatever becomes of standard output" {
  loopscope record -o run.loop demo:c-timeout >&- 2>&- <&-
  equal "$(steps "$OUTLINE" run.loop)" "main/main timers/timers"
  run -1 sh -c 'loopscope record -o same.loop demo:c-timeout >same.loop'
  contains "$output" "cannot go to standard output"
  run -1 loopscope record -o /dev/stdout demo:c-timeout
}

@test "record fails if the program has written into the recording" {
  needs_node
  run -1 loopscope record -o run.loop -e 'fs.writeFileSync("run.loop", "x".repeat(1e6))'
  contains "$output" "changed or removed during the run"
}

@test "record says so if the recording will not open whole" {
  needs_node
  code='const block = Buffer.alloc(1 << 20); for (let i = 0; i < process.argv[1]; i++) fs.writeSync(1, block)'
  run -3 sh -c 'loopscope record -o run.loop -e "$0" 65 >/dev/null' "$code"
  contains "$output" "first 64 MiB of output"
  run -0 sh -c 'loopscope record -o run.loop -e "$0" 64 >/dev/null' "$code"
}

@test "a recording opens whole beyond a live run's limit of steps" {
  needs_node
  ! is_sanitized || skip "it takes too long under AddressSanitizer"
  loopscope record -o run.loop -e 'let n = 2000010; (function again() { if (n--) process.nextTick(again); })()'
  contains "$(loopscope print run.loop | tail -n 2)" "2000011"
}

@test "JSON escapes C1 and bidirectional controls" {
  needs_node
  code='console.log("\x7f\x9b\u061c\u200f\u202e\u2066\u2028é")'
  loopscope print --json -e "$code" >steps.json
  run -1 grep -P '[\x{7f}-\x{9f}\x{61c}\x{200f}\x{2028}-\x{202e}\x{2066}]' steps.json
  equal "$(jq -j .stdout steps.json)" "$(node -e "$code")"
}

@test "a handout keeps the spaces at the edges of output, and makes no link" {
  needs_node
  needs cmark-gfm
  cat >links.js <<'END'
console.log(' both \n  left\nright  \n   \nhttp://example.com');
throw new Error('ask a@example.com, WWW.example.com or ftp://example.com');
END
  loopscope handout -o sheet.md links.js
  cmark-gfm --unsafe -e table -e autolink sheet.md >sheet.html
  contains "$(cat sheet.html)" "<code> both </code><br><code>  left</code><br><code>right  </code><br><code>   </code>"
  contains "$(tail -n 1 sheet.html)" "a@example.com"
  lacks "$(cat sheet.html)" "<a "
}
