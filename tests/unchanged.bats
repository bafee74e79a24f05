#!/usr/bin/env bats
# The program behaves as it does without us. Plain Node is the oracle throughout.

load helpers

# Where readFile is a single trip, as in Node 26, it races with an immediate.
reads_in_several_trips() {
  node -e 'let trips = 0;
    async_hooks.createHook({ init: (id, type) => { trips += type.startsWith("FSREQ"); } }).enable();
    fs.readFile(process.argv[1], () => process.exit(trips > 1 ? 0 : 1));' "$BATS_TEST_FILENAME"
}

check_cases() {
  needs_node
  for file in "$TESTS/cases/$1"/*; do
    [[ $file != */readfile-after-immediates.js ]] || reads_in_several_trips || continue
    behaves_as_under_node "$file"
  done
}

@test "order cases" {
  check_cases order
}

@test "clock cases, under record and under both forms of print" {
  check_cases clock
  for file in "$TESTS"/cases/clock/{spread-order,work-without-a-call}.js; do
    equal "$(steps "$PRINTED" "$file")" "$(node "$file")"
    equal "$(loopscope print "$file" | sed -n 's/^ *| //p')" "$(node "$file")"
  done
}

# On one processor a new thread tends to start only when the job is there.
@test "a pool thread's first job is held back too" {
  needs_node
  taskset -pc "$(taskset -pc $BASHPID | grep -oE '[0-9]+$')" $BASHPID
  for _ in {1..8}; do
    UV_THREADPOOL_SIZE=1 VALUES=1 behaves_as_under_node "$TESTS/cases/clock/pool-work-loses-to-immediate.js"
  done
}

@test "language cases, each with its line steps" {
  check_cases language
  for file in "$TESTS"/cases/language/*; do
    equal "$file $(steps 'first.max_depth > 0' "$file")" "$file true"
  done
  for name in class-method-then-field class-static-and-field other-context; do
    equal "$name $(steps 'first.max_depth > 1' "$TESTS/cases/language/$name.js")" "$name true"
  done
}

@test "cases that notice a careless probe" {
  check_cases unchanged
}

@test "the same cases, with values" {
  for folder in order clock language unchanged; do
    VALUES=1 check_cases $folder
  done
}

@test "the steps' output, joined, is the program's, a child's included" {
  needs_node
  for file in "$TESTS"/cases/unchanged/{stdout-ways,inherited-execargv}.js "$TESTS"/cases/order/worker-log-needs-main.js; do
    equal "$(steps "$PRINTED" "$file")" "$(node "$file")"
  done
  code='console.log(1); require("child_process").execSync("echo 2", { stdio: "inherit" }); console.log(3)'
  equal "$(steps "$PRINTED" -e "$code" | xargs)" "1 2 3"
}

@test "environment, options, modules and globals" {
  needs_node
  cat >look.js <<'END'
const { _, ...env } = process.env;
console.log(env, process.execArgv, Object.keys(require.cache), Reflect.ownKeys(globalThis).sort((a, b) => `${String(a)}`.localeCompare(String(b))));
console.log(Reflect.ownKeys(process).length, process.eventNames(), process.listenerCount('exit'), clearTimeout.name);
END
  behaves_as_under_node look.js
  NODE_OPTIONS=--no-warnings LD_PRELOAD=libm.so.6 ASAN_OPTIONS=verify_asan_link_order=0 behaves_as_under_node look.js
}

@test "--abort-on-uncaught-exception aborts for the program's errors, and for no other" {
  needs_node
  ulimit -c 0
  export NODE_OPTIONS=--abort-on-uncaught-exception VALUES=1
  for file in zone.js zone.mjs; do
    echo 'console.log(1); const late = 2; console.log((() => late)());' >$file
    behaves_as_under_node $file
  done
  echo 'setImmediate(() => { throw new Error("real"); });' >throws.js
  run node throws.js
  [ "$status" -gt 128 ]
  run "-$status" loopscope record --values -o run.loop throws.js
}

@test "error text, wherever the error is thrown" {
  needs_node
  while read -r code; do
    echo "$code" >throws.js
    behaves_as_under_node throws.js
  done <<'END'
throw new Error('main');
throw 5;
foo(;
setImmediate(() => require('fs').readFileSync('/no/file'));
setTimeout(() => { throw new Error('timer'); });
queueMicrotask(() => { throw new Error('microtask'); });
process.nextTick(() => { throw new Error('tick'); });
require('fs').stat('.', () => { throw new Error('I/O'); });
Promise.reject(new Error('rejection'));
process.on('exit', () => console.log(new Error('exit').stack));
END
}

@test "AsyncLocalStorage, a debugger statement, forks and cluster" {
  needs_node
  cat >family.js <<'END'
const cluster = require('cluster');
if (process.send) {
  process.send(`child sees ${process.env.LD_PRELOAD} ${process.execArgv}`, () => process.exit());
} else {
  const storage = new (require('async_hooks').AsyncLocalStorage)();
  storage.run('kept', async () => {
    debugger;
    await new Promise((resolve) => setTimeout(resolve, 1));
    console.log(storage.getStore());
    require('child_process').fork(__filename).on('message', (text) => {
      console.log(text);
      cluster.fork().on('message', console.log);
    });
  });
}
END
  behaves_as_under_node family.js
}

@test "record passes on standard input, the exit status and a fatal signal" {
  needs_node
  run -7 loopscope record -o run.loop -e 'process.stdin.pipe(process.stdout); process.exitCode = 7' <<<"typed"
  equal "$output" typed
  behaves_as_under_node -e 'process.kill(process.pid, "SIGTERM"); setTimeout(() => {}, 5000)'
}

@test "a hot loop uses up its own line steps, and later callbacks keep theirs" {
  needs_node
  cat >hot.js <<'END'
let x = 0;
for (let i = 0; i < 1e7; i++) x ^= i;
const inner = () => x;
setImmediate(function later() { inner(); });
END
  equal "$(steps 'map(.max_depth)' hot.js)" "[1,2]"
  equal "$(steps 'map(.max_depth)' --lines 0 hot.js)" "[null,null]"
}

@test "slow line steps in a long source stay off the clock" {
  needs_node
  {
    echo "setTimeout(() => console.log('long'), 300);"
    seq 3000 | sed 's/.*/var x& = Math.max(&, 1);/'
    echo "setTimeout(() => console.log('short'), 1);"
  } >long.js
  behaves_as_under_node long.js
}

@test "pool work goes on while a line-stepped callback blocks" {
  needs_node
  cat >blocked.js <<'END'
let done = 0;
for (let i = 0; i < 40; i++) require('fs').stat('.', () => done++);
require('crypto').pbkdf2Sync('a', 'b', 200000, 32, 'sha512');
setImmediate(() => console.log(done));
END
  behaves_as_under_node blocked.js
}

@test "TypeScript keeps its lines, where Node runs it" {
  needs_node
  printf 'const n: number = 1;\nsetImmediate((): void => console.log(n));\n' >typed.ts
  node typed.ts 2>/dev/null || skip "this Node does not run TypeScript"
  equal "$(steps 'last | [.name, .line, .stdout]' typed.ts)" '["log(n)",2,"1\n"]'
}

@test "a function too long to be watched whole runs at full speed beyond what is" {
  needs_node
  {
    seq 500 | sed 's/.*/var x& = Math.max(&, 1);/'
    echo 'for (var i = 0; i < 1e8; i++);'
  } >long.js
  loopscope record -o run.loop --node-option --trace-osr long.js >log
  contains "$(cat log)" OSR
}

@test "the wall clock stays within a second of the real one" {
  needs_node
  # Setting the breakpoints of these takes seconds, which the monotonic clock leaves out.
  cat >lag.js <<'END'
const realTime = () => { fs.writeFileSync('now', ''); return fs.statSync('now').mtimeMs; };
const [start, steadyStart] = [realTime(), performance.now()];
const cost = () => realTime() - start - (performance.now() - steadyStart);
for (let i = 0; i < 500 && cost() < 2000; i++) vm.runInThisContext(`() => { ${'f();'.repeat(400)} }`, `/${i}.js`);
console.log(cost() >= 2000, realTime() - Date.now() < 1000);
END
  equal "$(loopscope record -o run.loop -e "$(cat lag.js)")" "true true"
}

@test "an env file's NODE_OPTIONS is kept" {
  needs_node
  cp "$TESTS"/cases/watched/{env-file.js,opts.env} .
  node --env-file=opts.env -e 1 2>/dev/null || skip "this Node reads no env file"
  equal "$(steps "$PRINTED" --node-option --env-file=opts.env env-file.js)" "$(node --env-file=opts.env env-file.js)"
}

@test "no wait is skipped while V8 works on another thread" {
  needs_node
  for _ in {1..10}; do
    equal "$(steps "$PRINTED" --skip-waits "$TESTS/cases/watched/skip-wasm.js" | xargs)" "compiled timeout"
  done
}

@test "file operations through io_uring keep their results and their output" {
  needs_node
  export UV_USE_IO_URING=1
  behaves_as_under_node "$TESTS/cases/watched/uring.js"
  for target in run.loop "$TESTS/cases/watched/uring.js"; do
    equal "$(steps 'map(.result)' "$target")" '[null,"stat uring.js: ok","write: ok"]'
    equal "$(steps "$PRINTED" "$target")" "$(cat plain.out)"
  done
}

@test "line steps start in a program that has no descriptor left" {
  needs_node
  code='console.log("full"); fs.stat(".", () => console.log("went on")); try { for (;;) fs.openSync("."); } catch {}'
  contains "$(ulimit -n 200 && loopscope print -e "$code")" "went on"
}

@test "a worker may inherit options of the whole process" {
  needs_node
  cat >app.js <<'END'
const { Worker } = require('worker_threads');
try {
  new Worker('setImmediate(() => console.log(process.env.NODE_OPTIONS))', { eval: true, env: { ...process.env } });
} catch (error) {
  console.log(error.code);
}
console.log(process.env.NODE_OPTIONS);
END
  NODE_OPTIONS=--title=named behaves_as_under_node app.js
}

@test "a worker may be sent a shared struct" {
  needs_node
  [ "$(node --harmony-struct -p 'typeof SharedArray')" = function ] || skip "this Node has none"
  cat >app.js <<'END'
const { Worker, parentPort } = require('worker_threads');
if (parentPort) parentPort.once('message', (shared) => console.log(shared.length));
else new Worker(__filename).postMessage(new SharedArray(3));
END
  equal "$(loopscope record --values --node-option --harmony-struct -o run.loop app.js)" "$(node --harmony-struct app.js)"
}

@test "an error of 40 MB does not end the run" {
  needs_node
  code='process.on("uncaughtException", () => setImmediate(() => console.log("went on"))); throw new Error("x".repeat(4e7))'
  equal "$(steps "$PRINTED" -e "$code")" "went on"
  loopscope record -o run.loop -e "$code"
  equal "$(steps "$PRINTED" run.loop)" "went on"
}
