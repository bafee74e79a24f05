#!/usr/bin/env bats
# The documentation agrees with the program.

load helpers

MANUAL=$ROOT/man/loopscope.1

options_in() {
  grep -oE -- "$1" | grep -oE '[a-z][a-z-]+$' | sort -u
}

@test "the manual and the completions have exactly the options of --help" {
  expected=$(loopscope --help | options_in '--[a-z-]+')
  equal "$(grep '^\.It ' "$MANUAL" | options_in 'Fl -[a-z-]+')" "$expected"
  equal "$(options_in ' -l [a-z-]+' <"$ROOT/completions/loopscope.fish")" "$expected"
  equal "$(options_in '--[a-z][a-z-]+' <"$ROOT/completions/_loopscope")" "$expected"
}

@test "each --help fits a screen, and between them they explain every option" {
  for command in "" print report record cast handout page demos; do
    loopscope $command --help >help
    equal "$command $(awk 'length > 79 || NR > 23' help)" "$command "
    [ -z "$command" ] || cat help >>all
  done
  equal "$( (cat all && echo --no-animation) | options_in '--[a-z-]+')" "$(loopscope --help | options_in '--[a-z-]+')"
}

@test "the manual has every key of the help screen, with the same words" {
  needs mandoc
  mandoc -Tutf8 -Owidth=200 "$MANUAL" | sed 's/.\x08//g' | tr -s ' ' >manual
  open_terminal "loopscope demo:c-stack" 50 50
  press '?'
  sees "previous turn"
  screen | sed -n '/ Keys /,/^╰/p' | sed '1d; $d; /▍/d; s/│//g' | tr -s ' ' >keys
  [ "$(wc -l <keys)" -gt 30 ]
  while read -r line; do
    grep -qF -- " $line" manual || { echo "not in the manual: $line" && false; }
  done <keys
}

@test "every loopscope command in the documentation runs" {
  needs_node
  echo 'setImmediate(() => console.log(1));' >app.js
  mkdir mine
  block() { sed -n "/^\`\`\`$1$/,/^\`\`\`$/p" "$ROOT/docs/teaching.md" | sed '1d; $d'; }
  block js >mine/ticks.js
  block text >mine/course
  cp "$ROOT/demos/c-stack.c" my.c
  grep -hE '^(\$ |\.Dl )?loopscope( [a-z-]|$)' "$ROOT/README.md" "$ROOT"/docs/*.md "$MANUAL" |
    sed -E 's/^(\$ |\.Dl )//; s/ +#.*//; s/\\-/-/g' | grep -vE '^loopscope (is|runs|records|never|has|can) ' >commands
  [ "$(wc -l <commands)" -gt 15 ]
  while read -r command; do
    echo "$command"
    bash -o pipefail -c "$command" >output </dev/null
    [[ $command != *\|* ]] || continue # a filter may leave nothing
    if [[ $command =~ \ -o\ ([^ -][^ ]*) ]]; then [ -s "${BASH_REMATCH[1]}" ]; else [ -s output ]; fi
  done <commands
}

@test "the guide's screen is the viewer's" {
  open_terminal "loopscope --no-animation '$TESTS/recordings/version-1.loop'"
  press Right Right Right Right Right Up Up
  same() { diff <(screen) <(sed -n '/^```text$/,/^```$/p' "$ROOT/docs/event-loop.md" | sed '1d; $d'); }
  eventually same
}
