#!/usr/bin/env bats
# Workers, children and commands: each with its own loop, and none the wiser.
# shellcheck disable=SC2016

load helpers

BY_LOOP='group_by(.loop) | map(map(.name) | join(" ")) | sort | join("; ")'

write_worker() {
  cat >worker.js <<'END'
const { parentPort } = require('worker_threads');
parentPort.once('message', function asked(n) {
  parentPort.postMessage(n * 2);
});
END
  cat >app.js <<'END'
const worker = new (require('worker_threads').Worker)(`${__dirname}/worker.js`, eval(`(${process.argv[2]})`));
worker.on('message', function answered(n) { console.log('twice is', n); });
setImmediate(function ask() { worker.postMessage(21); });
END
}

@test "a worker has its own loop, whatever options it is given" {
  needs_node
  write_worker
  for options in undefined '{env: {A: "1"}}' '{execArgv: []}'; do
    equal "$(steps "$BY_LOOP" app.js "$options")" "main ask answered; main asked"
  done
  contains "$(loopscope print --beats app.js)" "asked moves from the poll queue onto the stack. A message had come from ask, in loop 1"
  equal "$(steps 'map(select(.name == "asked") | [.loop, .line, .queue])' app.js)" '[[2,2,"poll"]]'
}

@test "a worker's script runs in poll, so its immediate beats its timer" {
  needs_node
  echo 'setTimeout(function late() {}, 1); setImmediate(function soon() {}); for (const end = Date.now() + 5; Date.now() < end;);' >worker.js
  equal "$(steps 'map(select(.loop == 2) | .name)' -e 'new worker_threads.Worker("./worker.js")')" '["main","soon","late"]'
}

@test "c chooses a loop, M follows a message, and the timeline has a band for each" {
  needs_node
  write_worker
  loopscope record -o run.loop app.js
  open_terminal "loopscope --no-animation run.loop" 100 30
  sees "loop 1/2"
  press / answered Enter
  sees "A message had come from asked, in loop 2, worker worker.js"
  press M
  sees "worker, loop 2/2"
  shows "sends a message, and carries on. It goes to answered, in loop 1"
  screen | grep -E '▶.* 3 +parentPort.postMessage'
  press c
  sees "This is loop 1, app.js"
  press T
  sees "▶ loop 1, app.js"
  shows "  loop 2, worker worker.js"
}

@test "a forked child has its own loop, and its messages are followed both ways" {
  needs_node
  echo 'process.once("message", function got(m) { console.log(m); process.send(m + "!"); });' >child.js
  cat >app.js <<'END'
const child = require('child_process').fork('child.js');
child.on('message', function heard(m) { console.log(m); });
child.send('hi');
END
  equal "$(steps 'map(select(.stdout != "") | [.loop, .name, .stdout])' app.js)" '[[2,"got","hi\n"],[1,"heard","hi!\n"]]'
  run -0 loopscope print --beats app.js
  contains "$output" "A message had come from main, in loop 1, app.js"
  contains "$output" "A message had come from got, in loop 2, process child.js"
  behaves_as_under_node app.js
}

@test "children and workers see the environment and the options that they would have seen" {
  needs_node
  cat >app.js <<'END'
const { execSync, execFileSync } = require('child_process');
const { Worker } = require('worker_threads');
const show = 'console.log(Object.entries(process.env).filter(([k]) => k != "_").sort(), process.execArgv)';
for (const env of [undefined, { PATH: process.env.PATH, NODE_OPTIONS: '--no-warnings', LD_PRELOAD: '' }]) {
  execSync('env | grep -v ^_= | sort; bash -c "env | grep -v ^_= | sort"', { stdio: 'inherit', env });
  execFileSync(process.execPath, ['-e', show], { stdio: 'inherit', env });
}
const run = (options) => new Promise((done) => new Worker(show, { eval: true, ...options }).on('exit', done));
run({}).then(() => run({ env: { A: '1' } })).then(() => run({ execArgv: ['--no-warnings'] }));
END
  behaves_as_under_node app.js
  equal "$(loopscope record -o run.loop --exec sh -c 'env | grep -v ^_= | sort')" "$(sh -c 'env | grep -v ^_= | sort')"
}

@test "a command's Nodes are followed through shells, with its output and status" {
  needs_node
  echo 'setImmediate(function job() { console.log(process.argv[2]); });' >job.js
  command=(sh -c 'echo start; node job.js one; env A=1 bash -c "node job.js two | cat"; echo end; exit 7')
  equal "$(steps "$BY_LOOP" --exec "${command[@]}")" "main job; main job"
  equal "$(steps "$PRINTED" --exec "${command[@]}" | xargs)" "start one two end"
  run -7 --separate-stderr loopscope record -o run.loop --exec "${command[@]}"
  equal "$(xargs <<<"$output")" "start one two end"
  equal "$(steps "$PRINTED" run.loop | xargs)" "start one two end"
  contains "$(loopscope print node job.js three)" "| three"
  run -1 loopscope print --exec no-such-command
  contains "$output" "cannot find the command no-such-command"
  run -1 loopscope print sh
  contains "$output" "cannot open sh"
}

@test "a recording of a command holds none of its arguments" {
  needs_node
  loopscope record -o run.loop --exec sh -c 'node -e "setImmediate(() => {})" "$0"; node --no-addons -e 1 "$0"' hunter2hunter2
  equal "$(steps length run.loop)" 2
  run -1 grep -a hunter2 run.loop
}

@test "a child's findings are the run's" {
  needs_node
  echo '(async function stuck() { await new Promise(() => {}); })();' >job.js
  run -4 --separate-stderr loopscope report --json --fail-on never-resumed --exec sh -c 'node job.js; true'
  equal "$(jq -c '[.kind, .line, .loop]' <<<"$output")" '["never-resumed",1,1]'
}

@test "an interrupted command names what its Node waited for, and not what an earlier one left" {
  needs_node
  echo 'setInterval(function left() {}, 1000); process.exit();' >early.js
  echo 'setInterval(function holds() {}, 1000); setTimeout(() => require("fs").writeFileSync("up", ""), 100);' >late.js
  loopscope report --json --exec sh -c 'node early.js; node late.js' >found 2>/dev/null 3>&- &
  eventually test -f up
  kill $!
  wait $! || true
  equal "$(jq -cs 'map(select(.kind == "keeps-alive") | .file | sub(".*/"; "")) | unique' found)" '["late.js"]'
}

@test "a process that cannot be probed runs undisturbed, and the screen says so" {
  needs_node
  echo 'console.log("ran", process.env.NODE_OPTIONS);' >job.js
  run -0 loopscope print node --no-addons job.js
  contains "$output" "| ran undefined"
  contains "$output" "A process, job.js, ran unwatched: it allows no addons."
  open_terminal "loopscope node --no-addons job.js"
  sees "a process is unwatched"
}

@test "a child that waits for a debugger is left to it" {
  needs_node
  cat >app.js <<'END'
const child = require('child_process').spawn(process.execPath, ['--inspect-brk=127.0.0.1:0', '-e', '1']);
child.stderr.once('data', () => child.kill('SIGKILL'));
END
  contains "$(loopscope print app.js)" "ran unwatched: it waits for a debugger"
}

@test "workers that are terminated, and children that are killed, spoil nothing" {
  needs_node
  echo 'const busy = async () => { for (;;) await new Promise(setImmediate); }; busy(); (require("worker_threads").parentPort?.postMessage(1) ?? process.send?.(1));' >busy.js
  cat >app.js <<'END'
const { once } = require('events');
(async () => {
  for (let i = 0; i < 6; i++) {
    const worker = new (require('worker_threads').Worker)('./busy.js');
    const child = require('child_process').fork('./busy.js');
    await Promise.all([once(worker, 'message'), once(child, 'message')]);
    child.kill('SIGKILL');
    console.log(await Promise.all([worker.terminate(), once(child, 'exit')]));
  }
})();
END
  VALUES=1 behaves_as_under_node app.js
  equal "$(steps 'map(.loop) | max' run.loop)" 13
  lacks "$(loopscope report run.loop)" keeps-alive
}

@test "a detached Node outlives the run, however much it goes on to do" {
  needs_node
  cat >daemon.js <<'END'
const fs = require('fs');
let turns = 0;
(function turn() {
  if (!fs.existsSync('go')) setTimeout(turn, 5);
  else if (++turns < 1e5) setImmediate(turn);
  else fs.writeFileSync('done', '');
})();
process.send(1);
END
  loopscope print -e 'const c = child_process.fork("daemon.js", { detached: true, stdio: "ignore", execArgv: [] }).on("message", () => { c.disconnect(); c.unref(); })' | grep daemon.js
  touch go
  eventually test -f 'done'
}

@test "the viewer opens on the first loop with the user's code, and quitting leaves no process" {
  needs_node
  echo 'require("fs").writeFileSync("pid", `${process.pid}`); setInterval(function tick() {}, 1000);' >job.js
  open_terminal "loopscope --exec sh -c 'sleep 600 & echo \$! >sleeper; node job.js'"
  sees "╭ job.js"
  eventually test -s pid
  press q
  sees "ended: 0"
  eventually is_gone "$(cat pid)"
  eventually is_gone "$(cat sleeper)"
}
