#!/usr/bin/env bats
# Courses, ours and a teacher's own.
# shellcheck disable=SC2154

load helpers

# lesson FILE TITLE [LINE…]
lesson() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' "/// Title: $2" "${@:3}" >"$1"
}

@test "a folder's lessons are listed by name, or in the order of its course file" {
  lesson mine/10-last.js Last
  lesson mine/2.second.mjs $'Sec\tond \e[2J'
  lesson mine/1-first.c First
  echo 'module.exports = 1' >mine/helper.js
  equal "$(loopscope demos mine | cut -f1 | xargs)" "1-first 2.second 10-last"
  equal "$(loopscope demos mine | awk -F'\t' 'NF != 2 || /\033/')" ""
  equal "$(loopscope mine)" "$(loopscope demos mine)"
  printf '\xef\xbb\xbf# One\r\n10-last.js \r\n\r\n# Two\r\n1-first\r\nhelper.js' >mine/course
  equal "$(loopscope demos mine/)" $'10-last\tLast\n1-first\tFirst\nhelper\thelper.js'
  echo $'\nmissing.js' >>mine/course
  run -1 loopscope demos mine
  contains "$output" "course:7: there is no file “missing.js”"
  mkdir empty
  run -1 loopscope empty
  contains "$output" "no lessons"
}

@test "a lesson sets its view, unless --view does" {
  needs_node
  lesson a.js A '/// View: Basic' 'setImmediate(() => {})'
  contains "$(loopscope print --beats a.js)" "callback queue"
  contains "$(loopscope print --beats --view phases a.js)" "check queue"
  loopscope record -o a.loop a.js
  grep -q 'Callback queue' <(loopscope cast -o - a.loop)
  open_terminal "loopscope a.loop; loopscope --view tasks a.js"
  sees "Callback queue"
  press q
  sees Microtasks
}

@test "an unknown keyword or view is reported, and left out" {
  needs_node
  lesson a.js A '/// Intro, and this is' '/// prose: too.' '/// Moral: The moral.' '/// Veiw: basic' '/// and more' '/// View: ring' '' 'console.log(1)'
  run -0 --separate-stderr loopscope print --beats a.js
  contains "$stderr" "a.js:5: “Veiw” is no keyword"
  contains "$stderr" "a.js:7: “ring” is no view"
  contains "${lines[0]}" "Intro, and this is prose: too."
  [[ ${lines[-1]} == *"The moral." ]]
  contains "$(loopscope demos . 2>&1)" "“Veiw”"
  open_terminal "loopscope a.js"
  sees "“Veiw” is no keyword"
}

@test "a teacher's course has chapters, a preview, n, progress, and edits a copy" {
  needs_node
  lesson mine/a.js Apples '/// About apples.' '' "console.log(require('./helper') + 1)"
  lesson mine/b.js Pears '/// About pears.' '/// View: tasks' '' 'console.log(2)'
  echo 'module.exports = 40' >mine/helper.js
  printf '# Fruit\na.js\nb.js\n' >mine/course
  open_terminal "export EDITOR='sed -i s/1/2/'; loopscope mine; loopscope mine"
  sees "0 of 2 finished"
  shows Fruit
  shows "About apples."
  shows "require('./helper')"
  press Enter G
  sees "n next lesson"
  press e
  sees "prints something else"
  shows "▍42"
  grep -q '+ 1' mine/a.js
  press n
  sees Microtasks
  press q
  sees "1 of 2 finished"
  shows "✓  1  Apples"
  shows "About pears."
  equal "$(cat state/loopscope/finished)" "$(realpath mine/a.js)"
}

@test "the built-in course marks what is finished, and works where that cannot be kept" {
  open_terminal "loopscope demo:c-stack; PATH=/nowhere '$BUILD_DIR/loopscope'; XDG_STATE_HOME=/dev/null loopscope demo:c-stack"
  press G
  sees "n next lesson"
  press q
  sees "✓  1  The call stack, in C"
  shows "Building a loop in C"
  shows "demo:c-timeout"
  press q
  sees "step 0 of 1"
  press G
  sees "Cannot note your progress"
}

@test "what a lesson says of its timers holds on every run" {
  needs_node
  for _ in {1..10}; do
    for name in mixed microtasks c-mixed c-microtasks; do
      loopscope print --beats "demo:$name" | sed '/has run to its end/q' | grep -q "is due, and joins"
    done
    equal "$(steps '.[1:] | map(.turn) | unique | length' demo:between-timers)" 1
  done
}

@test "every caption of every lesson is shown" {
  needs_node
  while read -r name _; do
    loopscope print --beats "demo:$name" >said
    sed '1,/^$/d' "$ROOT/demos/$name".* | sed -n 's|^ */// ||p' | while read -r caption; do
      grep -qF -- "$caption" said || { echo "$name: $caption" && false; }
    done
  done < <(loopscope demos)
  [ -s said ]
}
