#!/usr/bin/env bats
# Small real projects, run as they are run. The expected lines are read off their sources.
# shellcheck disable=SC2016,SC2028,SC2030,SC2031

load helpers

# The steps at lines of the user's, as name@file:line.
PLACED='map(select(.file and .name != "module body") | "\(.name)@\(.file | sub(".*/"; "")):\(.line)") | join(" ")'

use_packages() {
  needs_node
  needs npm
  local folder=${NODE_PATH##*"$BUILD_DIR/node_modules:"}
  [ ! -d "$BUILD_DIR/node_modules" ] || folder=$BUILD_DIR/node_modules
  for package in "$@"; do
    [ -d "${folder%%:*}/$package" ] || skip "needs the package $package"
  done
  ln -s "${folder%%:*}" node_modules
  export npm_config_cache=$PWD/npm-cache npm_config_update_notifier=false npm_config_offline=true
}

write_typescript() {
  EXITS=5
  cat >lib.ts <<'END'
type Count = number;

export function double(value: Count): Count {
  process.nextTick(function noted() { console.log('doubling', value); });
  return value * 2;
}
END
  cat >app.ts <<'END'
import { double } from './lib';
interface User { id: number }
enum Kind { Guest, Member }

async function load(id: number): Promise<User> {
  const doubled: number = double(id);
  await null;
  return { id: doubled + Kind.Member };
}
function show(user: User) {
  console.log('user', user.id);
  process.exitCode = 5;
}
setTimeout(function later() {
  load(2).then(show);
}, 1);
END
  echo '{"compilerOptions": {"target": "es2020", "module": "commonjs", "sourceMap": true, "noCheck": true, "types": [], "outDir": "out"}, "files": ["app.ts"]}' >tsconfig.json
}

# Holds a command to itself alone: its status and, with its figures taken out, its output.
runs_as_alone() {
  local expected=0 actual=0
  "$@" >alone.out 2>&1 || expected=$?
  loopscope record --values -o run.loop --exec "$@" >watched.out 2>&1 || actual=$?
  equal "$actual" "$expected"
  equal "$expected" "${EXITS:-0}"
  diff <(without_figures <alone.out) <(without_figures <watched.out)
}

without_figures() {
  sed -E '/^loopscope: .* also holds/d; /Duration|Time:/d; s/ \(?[0-9.]+ ?m?s\)?//g; s/[0-9.:]{4,}//g'
}

shows_typescript() {
  equal "$(steps "$PLACED" --values run.loop)" "later@app.ts:14 noted@lib.ts:4 load(2)@app.ts:7 show@app.ts:15"
  equal "$(steps 'map(select(.name == "load(2)"))[0].values | [.id, .doubled]' --values run.loop)" '["2","4"]'
}

@test "tsc's output" {
  use_packages typescript
  write_typescript
  node_modules/.bin/tsc
  runs_as_alone node out/app.js
  shows_typescript
  open_terminal "loopscope --no-animation out/app.js"
  press Right Right
  sees "╭ app.ts"
  shows "setTimeout(function later"
}

@test "a minified bundle, in which a package stays one" {
  use_packages esbuild p-limit
  write_typescript
  echo "require('p-limit')(1)(Date.now);" >>lib.ts
  node_modules/.bin/esbuild app.ts --bundle --minify --sourcemap --platform=node --preserve-symlinks --outfile=min.js
  runs_as_alone node min.js
  shows_typescript
  run -1 grep -a 'activeCount' run.loop
}

@test "npx tsx" {
  use_packages tsx
  write_typescript
  runs_as_alone npx tsx app.ts
  shows_typescript
}

@test "ts-node" {
  use_packages ts-node typescript
  write_typescript
  runs_as_alone npx ts-node -T app.ts
  shows_typescript
}

@test "Babel's output for an old target, whose helpers are nobody's lines" {
  use_packages @babel/core @babel/preset-env
  printf 'async function load() {\n  await null;\n  console.log(1);\n}\n\nsetImmediate(function later() { load(); });\n' >app.js
  node -e 'const { code, map } = require("@babel/core").transformFileSync("app.js", { presets: [["@babel/preset-env", { targets: "ie 11" }]], sourceMaps: true });
    fs.writeFileSync("old.js", `${code}\n//# sourceMappingURL=old.map`); fs.writeFileSync("old.map", JSON.stringify(map))'
  runs_as_alone node old.js
  equal "$(steps 'map(select(.file) | [.name, (.file | endswith("/app.js")), .stdout])' run.loop)" '[["later",true,""],["load",true,"1\n"]]'
}

@test "Node's own transform" {
  needs_node
  echo 'enum A { B }' >trial.ts
  node --experimental-transform-types trial.ts 2>/dev/null || skip "this Node has no transform"
  printf 'enum Kind {\n  Guest }\n\n\nsetTimeout(function later(): void {}, Kind.Guest);\n' >app.ts
  equal "$(steps "$PLACED" --node-option --experimental-transform-types app.ts)" "later@app.ts:5"
}

@test "an error and a finding are at the original line" {
  use_packages esbuild
  printf 'type A = 1;\n\nasync function fails(): Promise<A> {\n  await null;\n  throw new Error("no");\n}\nfails();\n' >app.ts
  node_modules/.bin/esbuild app.ts --minify --format=cjs --sourcemap=inline --outfile=min.js
  for lines in 500 0; do
    equal "$(loopscope report --json --lines "$lines" min.js 2>/dev/null | jq -c '[.kind, (.file | endswith("/app.ts")), .line]')" '["unhandled",true,5]'
  done
  contains "$(loopscope print min.js)" "app.ts:5: uncaught Error: no"
}

@test "an indexed map, with what it ignores" {
  needs_node
  printf 'setImmediate(function theirs() {});\nsetImmediate(function ours() {});\n//# sourceMappingURL=all.map\n' >all.js
  section() {
    jq -n --argjson line "$1" --arg name "$2" --argjson ignored "$3" '{offset: {line: $line, column: 0}, map: {version: 3, names: [],
      sources: ["\($name).js"], sourcesContent: ["\n\nsetImmediate(function \($name)() {});"], ignoreList: $ignored, mappings: "AAEA"}}'
  }
  { section 0 theirs '[0]' && section 1 ours '[]'; } | jq -s '{version: 3, sections: .}' >all.map
  equal "$(steps "$PLACED" all.js)" "ours@ours.js:3"
}

shows_what_ran() {
  run -0 --separate-stderr loopscope print --json out/app.js
  # shellcheck disable=SC2154
  contains "$stderr" "app.js is shown as it ran: $1"
  equal "$(jq -rs 'map(select(.name == "later"))[0] | "\(.file | sub(".*/"; "")):\(.line)"' <<<"$output")" "app.js:$(grep -n 'function later' out/app.js | cut -d: -f1)"
}

@test "with a map that is stale, broken, remote or without its sources, what ran is shown" {
  use_packages typescript
  write_typescript
  node_modules/.bin/tsc
  sed -i '1i // a new line' app.ts
  shows_what_ran "its source map is stale"
  open_terminal "loopscope out/app.js" 120 30
  press Right
  sees "its source map is stale"
  rm app.ts
  shows_what_ran "its source map's sources are missing"
  truncate -s 100 out/app.js.map
  shows_what_ran "its source map cannot be read"
  truncate -s 65M out/app.js.map
  shows_what_ran "its source map cannot be read"
  sed -i 's|sourceMappingURL=|&https://example.invalid/|' out/app.js
  shows_what_ran "its source map cannot be read"
}

@test "what a hook compiles with no map is shown as it ran" {
  needs_node
  echo 'setImmediate(function job() {});' >job.ts
  echo 'require.extensions[".ts"] = (m, file) => m._compile("\n\n" + require("fs").readFileSync(file), file); require("./job.ts");' >app.js
  run -0 --separate-stderr loopscope print --json app.js
  contains "$stderr" "job.ts is shown as it ran: it has no source map"
  equal "$(jq -rs "$PLACED" <<<"$output")" "job@job.ts:3"
}

write_suite() {
  cat >later.js <<'END'
exports.later = (value) => new Promise((resolve) => {
  setTimeout(function fire() { resolve(value); }, 2);
});
END
  printf '%s\n\n%s(%s, async function waits() {\n  const got = await later(3);\n  if (got !== 3) throw new Error();\n});\n' "$2" "$3" "'waits'" >"$1"
}

shows_suite() {
  contains "$(steps "$PLACED" run.loop)" "fire@later.js:2 waits@$1:4"
  equal "$(steps 'map(select(.name == "waits"))[-1].values.got' --values run.loop)" 3
}

@test "jest, with and without Babel" {
  use_packages jest
  write_suite a.test.js "const { later } = require('./later');" test
  for transform in '' ', "transform": {}'; do
    echo '{"scripts": {"test": "jest"}, "jest": {"slowTestThreshold": 100, "testTimeout": 100000, "cacheDirectory": "cache"'"$transform}}" >package.json
    runs_as_alone npm test
    shows_suite a.test.js
  done
}

@test "vitest, in forks and in threads" {
  use_packages vitest
  write_suite a.test.ts "import { test } from 'vitest'; import { later } from './later';" test
  for pool in forks threads; do
    runs_as_alone npx vitest run --no-cache --slowTestThreshold 100000 --testTimeout 100000 --pool "$pool"
    shows_suite a.test.ts
  done
}

@test "mocha" {
  use_packages mocha
  write_suite a.js "const { later } = require('./later');" it
  runs_as_alone npx mocha --slow 100000 --timeout 0 a.js
  shows_suite a.js
}

@test "node --test" {
  needs_node
  write_suite a.test.js "const { later } = require('./later'), test = require('node:test');" test
  runs_as_alone node --test a.test.js
  shows_suite a.test.js
}

@test "a fastify server, by npm start" {
  use_packages fastify
  echo '{"scripts": {"start": "node server.js"}}' >package.json
  cat >server.js <<'END'
const app = require('fastify')();
app.get('/users/:id', async function user(request) {
  await null;
  return request.params;
});
app.listen({ host: '127.0.0.1', port: 0 }).then(async function ask(url) {
  console.log(await (await fetch(`${url}/users/7`)).text());
  await app.close();
});
END
  runs_as_alone npm start
  contains "$(steps "$PLACED" run.loop)" "GET /users/7@server.js:2 user@server.js:3"
  equal "$(steps 'map(.loop) | unique' run.loop)" "[1]"
}

@test "a pool of workers" {
  use_packages piscina
  printf 'module.exports = async function square(n) {\n  await null;\n  return n * n;\n};\n' >square.js
  cat >app.js <<'END'
const pool = new (require('piscina'))({ filename: `${__dirname}/square.js`, minThreads: 2, maxThreads: 2 });
Promise.all([2, 3].map((n) => pool.run(n))).then(function all(squares) { console.log(squares); pool.destroy(); });
END
  runs_as_alone node app.js
  equal "$(steps 'map(select(.loop > 1 and .line == 2) | .name) | sort' --values run.loop)" '["square(2)","square(3)"]'
}

@test "a cluster" {
  needs_node
  cat >app.js <<'END'
const cluster = require('cluster');
const http = require('http');
if (cluster.isPrimary) {
  cluster.fork().on('listening', function ask({ port }) {
    http.get({ host: '127.0.0.1', port, path: '/hello', agent: false }, (reply) => reply.resume().on('end', () => cluster.disconnect()));
  });
} else {
  http.createServer(function serve(request, response) {
    console.log('served');
    response.end();
  }).listen(0, '127.0.0.1');
}
END
  runs_as_alone node app.js
  equal "$(steps 'map(select(.stdout != "") | [.loop, .name, .line])' run.loop)" '[[2,"GET /hello",8]]'
}

@test "--include shows a package's steps, and without it the package is named" {
  use_packages p-limit
  printf 'const limit = require("p-limit")(1);\nlimit(() => new Promise(function work() {}));\n' >app.js
  equal "$(steps 'map(.file // "" | select(contains("p-limit"))) | length' app.js)" 0
  [ "$(steps 'map(.file // "" | select(endswith("/p-limit/index.js"))) | length' --include p-limit app.js)" -gt 0 ]
  mapfile -t others < <(seq -f --include=package-%g 1000)
  [ "$(steps 'map(.file // "" | select(contains("p-limit"))) | length' "${others[@]::300}" --include p-limit app.js)" -gt 0 ]
  run -2 loopscope print "${others[@]}" app.js
  contains "$output" "8 KiB"
  open_terminal "loopscope app.js"
  press G p
  sees "p-limit waits on it"
}
