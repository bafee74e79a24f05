#!/usr/bin/env bats
# The command line, and what it says to bad input.

load helpers

@test "--version and --help answer on standard output" {
  run -0 --separate-stderr loopscope --version
  [[ $output =~ ^loopscope\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
  run -0 --separate-stderr loopscope --help
  contains "$output" "Usage: loopscope"
}

@test "wrong usage has status 2 and names the slip" {
  while IFS='|' read -r arguments message; do
    # shellcheck disable=SC2086
    run -2 loopscope $arguments
    contains "$output" "$message"
  done <<'END'
--nonsense x|there is no option --nonsense
print|print needs a TARGET
record demo:c-stack|record needs -o FILE
print --lines|--lines needs a value
print --lines -1 x|--lines needs a whole number
print --max-steps 0 x|above 0
--view deep x|basic, tasks or phases
cast -o x --size 80 x|a size from 24x6
cast -o x --steps 5-2 x|a range of steps
print --blank x|print does not take --blank
demos x y|one folder at most
END
}

@test "a target that cannot be run has status 1 and a cause" {
  mkdir folder
  printf '\xff\xfe1\0;\0' >wide.js
  head -c 17000000 /dev/zero | tr '\0' ' ' >huge.js
  touch source.c
  while IFS='|' read -r target message; do
    run -1 loopscope print "$target"
    contains "$output" "$message"
  done <<'END'
missing.js|cannot open missing.js: No such file
folder|is a directory
wide.js|UTF-16
huge.js|larger than 16 MiB
source.c|does not compile
demo:nothing|no demo named 'nothing'
/bin/ls|not built on loopscope's engine
END
}

@test "without Node, JavaScript gets a message and the C demos run" {
  touch app.js
  run -1 env PATH=/nowhere "$BUILD_DIR/loopscope" print app.js
  contains "$output" "cannot find \`node\`"
  run -0 env PATH=/nowhere "$BUILD_DIR/loopscope" print demo:c-timeout
}

@test "a Node that cannot be probed gets a message and no picture" {
  needs_node
  run -1 --separate-stderr loopscope print --node true -e 1
  equal "$output" ""
  run -1 loopscope print --node-option --no-addons -e 'console.log("it" + " ran")'
  contains "$output" "cannot probe node"
  lacks "$output" "it ran"
}

@test "--node takes a shell shim, and --node-option reaches Node" {
  needs_node
  printf '#!/bin/sh\n"%s" "$@"\n' "$(command -v node)" >shim
  chmod +x shim
  equal "$(steps "$PRINTED" --node ./shim --node-option --expose-gc -e 'console.log(typeof gc)')" function
}

@test "-e and - run a script, and what follows the target is the program's" {
  needs_node
  code='setImmediate(() => console.log(process.argv.slice(-2).join()))'
  echo "$code" >app.js
  equal "$(steps "$PRINTED" -e "$code" --json b)" --json,b
  equal "$(steps "$PRINTED" app.js --json b)" --json,b
  equal "$(steps "$PRINTED" - a b <app.js)" a,b
  equal "$(steps 'map([.queue, .line])' - <app.js)" '[["main",null],["check",1]]'
}

@test "with no terminal, loopscope TARGET prints and bare loopscope lists" {
  contains "$(loopscope demo:c-timeout)" "timers   timers"
  equal "$(loopscope)" "$(loopscope demos)"
}

@test "a syntax error and an uncaught exception are shown at their line, with status 0" {
  needs_node
  printf 'console.log(1);\nfoo(;\n' | tee broken.js >broken.mjs
  for file in broken.js broken.mjs; do
    run -0 loopscope print $file
    contains "$output" "$file:2: SyntaxError"
  done
  printf 'setImmediate(() => console.log(1));\nsetImmediate(() => {\n  require("fs").readFileSync("/no/file");\n});\n' >throws.js
  run -0 loopscope print throws.js
  contains "$output" "throws.js:3: uncaught Error: ENOENT"
  equal "$(steps "$OUTLINE" throws.js)" "main/main check/check check/check"
}

@test "whatever is thrown is named, and its getters are left to Node" {
  needs_node
  while IFS='|' read -r code words; do
    contains "$(loopscope print -e "$code" | tail -n 1)" "uncaught $words. The process exits"
  done <<'END'
throw 'text'|'text'
throw null|null
throw new RangeError()|RangeError
throw new DOMException('too late', 'AbortError')|AbortError: too late
throw new (class extends Error { get name() { console.log(1); } })('odd')|odd
END
}

@test "curly quotes and browser names are named as the cause" {
  needs_node
  contains "$(loopscope print -e 'console.log(“a”)')" "has curly quotes"
  contains "$(loopscope print -e 'requestAnimationFrame(() => {})')" "Only a browser has requestAnimationFrame"
  lacks "$(loopscope print -e 'console.log("“a”"); foo(;')" "curly"
}

@test "a full disk under print is an error" {
  run -1 sh -c 'loopscope print demo:c-stack >/dev/full'
  contains "$output" "No space left"
}
