#!/usr/bin/env bats
# Pages, in a real browser.

load helpers

SAMPLE=$TESTS/recordings/version-2.loop

read_page() {
  needs chromium
  needs_package playwright-core
  # Chromium's socket must have a short path.
  env -u TMPDIR node "$TESTS/programs/page-reader.js" "$(command -v chromium)" "$@"
}

@test "keys, buttons and touch give the viewer's own screens" {
  loopscope page -o run.html "$SAMPLE"
  read_page run.html Enter ArrowRight ArrowRight Backspace button:Next "button:Previous callback" tap:900 tap:20 End Home
  open_terminal "loopscope --no-animation '$SAMPLE'"
  same_screen() { diff <(screen | head -n 23) <(head -n 23 "screen-$1.txt"); }
  number=0
  for key in Enter Right Right BSpace Enter Left Enter BSpace G g; do
    press "$key"
    eventually same_screen $((++number))
  done
  run -1 cmp -s screen-1.txt screen-2.txt
}

@test "a page plays to the end, with its motion" {
  loopscope page -o run.html --speed 100 demo:c-timeout
  loopscope page -o slow.html demo:c-timeout
  MOTION=1 read_page run.html button:Play "until:the process exits"
  MOTION=1 read_page slow.html ArrowRight Backspace Backspace Backspace Enter "until:waits for 1 ms" End
  grep -q "step 2 of 2" screen-7.txt
}

@test "a program's text stays text in a page" {
  needs_node
  cat >'<b>&.js' <<'END'
console.log('</script><script>alert(1)</script>');
console.log('<!-- <img src=x> @@ 漢字 e\u0301!');
END
  loopscope page -o run.html --size 120x30 '<b>&.js'
  read_page run.html End >facts
  equal "$(cat facts)" "<b>&.js 2"
  grep -qF '▍</script><script>alert(1)</script>' screen-1.txt
  grep -qF $'▍<!-- <img src=x> @@ 漢字 e\u0301!' screen-1.txt
}

@test "every lesson's page is under 300 kB, and a long one loses only its motion" {
  needs_node
  while read -r name _; do
    [ "$(loopscope page -o - "demo:$name" | wc -c)" -lt 300000 ]
  done < <(loopscope demos)
  loopscope page -o long.html -e 'for (let i = 0; i < 80; i++) setTimeout(() => console.log(i), i % 7)'
  [ "$(wc -c <long.html)" -lt 300000 ]
  equal "$(grep -c '"endsStep":true' long.html)" 81
  run -1 grep '\],\[[0-9]' long.html
}

@test "a page replaces only a page, and holds values only when asked to" {
  needs_node
  echo 'const secret = "pass" + "word"; console.log(secret.length);' >app.js
  loopscope page -o run.html app.js
  run -1 grep -q password run.html
  loopscope page -o run.html --values app.js
  grep -q password run.html
  echo '<!DOCTYPE html>' >index.html
  run -1 loopscope page -o index.html app.js
}
