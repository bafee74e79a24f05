#!/usr/bin/env bats
# Snippets that were written for a browser.

load helpers

SNIPPET=$TESTS/cases/browser/observer.js

needs_jsdom() {
  needs_node
  needs_package jsdom
}

@test "--dom runs a snippet as Node does with jsdom's globals, and only its callbacks are steps" {
  needs_jsdom
  equal "$(steps "$PRINTED" --dom "$SNIPPET")" "$(node -r "$ROOT/src/probe/node/dom.cjs" "$SNIPPET")"
  equal "$(steps 'map(.queue + " " + .name) | join(", ")' --dom "$SNIPPET")" \
    "main main, promise log('promise'), promise log('mutate'), timers log('timeout'), timers paint"
  equal "$(steps "$PRINTED" --dom -e 'console.log(process.env.NODE_PATH, process.env.NODE_OPTIONS)')" "$NODE_PATH undefined"
}

@test "jsdom is found beside the snippet, and otherwise the message says how to install it" {
  needs_jsdom
  mkdir -p project/src project/node_modules
  ln -s "$(node -p 'path.dirname(require.resolve("jsdom/package.json"))')" project/node_modules
  echo 'console.log(document.title === "")' >project/src/a.js
  equal "$(NODE_PATH='' steps "$PRINTED" --dom project/src/a.js)" true
  [ ! -e /usr/share/nodejs/jsdom ] || return 0
  NODE_PATH='' run -1 loopscope print --dom -e 1
  contains "$output" "npm install jsdom"
}

@test "the error offers --dom or one key, and the header and a handout say what ran" {
  needs_jsdom
  contains "$(loopscope print "$SNIPPET" 2>&1)" "--dom runs"
  lacks "$(loopscope print --dom -e 'requestIdleCallback()' 2>&1)" "--dom runs"
  loopscope record --dom -o run.loop "$SNIPPET"
  contains "$(loopscope handout -o - run.loop)" "with jsdom, and not in a browser"
  open_terminal "loopscope '$SNIPPET'"
  press G
  sees "Press b"
  press b G
  sees "jsdom on Node"
  sees "▍frame"
}
