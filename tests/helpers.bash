# Loaded by every .bats file. `make check` sets BUILD_DIR.
# shellcheck disable=SC2034

bats_require_minimum_version 1.5.0

TESTS=$BATS_TEST_DIRNAME
ROOT=$(dirname "$TESTS")
BUILD_DIR=${BUILD_DIR:-$ROOT/build}
PATH=$BUILD_DIR:$PATH
export LC_ALL=C.UTF-8 NODE_PATH=$BUILD_DIR/node_modules:${NODE_PATH:-}:/usr/share/nodejs
# Test runners and npm change their colours and reporters under CI and GITHUB_ACTIONS.
unset CI GITHUB_ACTIONS NO_COLOR FORCE_COLOR NODE_OPTIONS NODE_EXTRA_CA_CERTS VISUAL

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  export TMPDIR=$BATS_TEST_TMPDIR XDG_STATE_HOME=$BATS_TEST_TMPDIR/state
}

teardown() {
  [ ! -S "$BATS_TEST_TMPDIR/tmux" ] || terminal kill-server 2>/dev/null || true
}

needs_node() {
  if ! command -v node >/dev/null || [ ! -f "$BUILD_DIR/probe-node.so" ]; then
    skip "needs Node and its headers"
  fi
}

needs() {
  command -v "$1" >/dev/null || skip "needs $1"
}

needs_package() {
  node -e "require.resolve('$1')" 2>/dev/null || skip "needs the package $1"
}

is_sanitized() {
  grep -q __asan_init "$BUILD_DIR/loopscope"
}

equal() {
  [ "$1" = "$2" ] || { printf 'got:\n%s\nexpected:\n%s\n' "$1" "$2" && return 1; }
}

contains() {
  [[ $1 == *"$2"* ]] || { printf 'got:\n%s\nexpected it to contain: %s\n' "$1" "$2" && return 1; }
}

lacks() {
  [[ $1 != *"$2"* ]] || { printf 'got:\n%s\nexpected it to lack: %s\n' "$1" "$2" && return 1; }
}

# steps FILTER ARG…: applies a jq filter to the array of steps that `print --json ARG…` gives. That must
# give some, and exit with $STATUS or else 0. A status is lost in "$(…)", so otherwise it prints a text
# that equals no other. In the filter, `placed` is a step's name and line.
steps() {
  local filter=$1 json status=0
  shift
  json=$(loopscope print --json "$@" 2>/dev/null) || status=$?
  if [ "$status" != "${STATUS:-0}" ] || [ -z "$json" ]; then
    echo "loopscope ($BASHPID) gave status $status and ${#json} characters"
    return 1
  fi
  jq -rcs 'def placed: .name + (if .line then ":\(.line)" else "" end); '"$filter" <<<"$json"
}

OUTLINE='map(.queue + "/" + .phase) | join(" ")'
PRINTED='map(.stdout) | add'

# Waits, for at most $PATIENCE seconds, until a command succeeds.
eventually() {
  local deadline=$((SECONDS + ${PATIENCE:-30}))
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || { "$@" && return || return 1; }
    sleep 0.02
  done
}

node_is_18() {
  [[ $(node --version) == v18.* ]]
}

# The newest Nodes run a main module that has no `await` as they run a script.
needs_modules_in_jobs() {
  echo 'process.nextTick(() => console.log("tick")); queueMicrotask(() => console.log("job"));' >order.mjs
  [ "$(node order.mjs | xargs)" = "job tick" ] || skip "this Node runs a module outside any job"
}

is_gone() {
  [[ $(ps -o stat= -p "$1") != [^Z]* ]]
}

# Holds `record` to plain Node: output, error text and exit status. With $VALUES, it takes those too.
behaves_as_under_node() {
  local expected=0 actual=0
  node "$@" >plain.out 2>plain.err || expected=$?
  loopscope record ${VALUES:+--values} -o run.loop "$@" >probed.out 2>probed.err || actual=$?
  echo "$*"
  equal "$actual" "$expected"
  diff plain.out probed.out
  diff <(sed 's/(node:[0-9]*)//' plain.err) <(sed 's/(node:[0-9]*)//; /^loopscope: .* also holds source/d' probed.err)
}

# A real terminal.

terminal() {
  tmux -u -f /dev/null -S "$BATS_TEST_TMPDIR/tmux" "$@"
}

# open_terminal COMMAND [COLUMNS ROWS]. When the command ends, the screen shows its status.
open_terminal() {
  needs tmux
  terminal new-session -d -x "${2:-80}" -y "${3:-24}" "$1; echo \"ended: \$?\"; exec cat"
}

press() {
  terminal send-keys "$@"
}

# shellcheck disable=SC2120
screen() {
  terminal capture-pane -p "$@"
}

shows() {
  contains "$(screen)" "$1"
}

sees() {
  eventually shows "$1"
}

viewer_pid() {
  pgrep -x loopscope -s "$(terminal display -p '#{pane_pid}')"
}
