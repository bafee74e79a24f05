#!/usr/bin/env bats
# An installed loopscope, and a program built on its engine, away from the checkout.

load helpers

setup_file() {
  export PREFIX=$BATS_FILE_TMPDIR/prefix
  local copy=$BATS_FILE_TMPDIR/checkout
  unset MAKEFLAGS DESTDIR
  make -s -C "$BUILD_DIR" distdir distdir="$copy"
  (cd "$copy" && ./configure -q --prefix="$PREFIX" CFLAGS='-O0 -g' && make -s -j2 && make -s install DESTDIR="$copy/stage" &&
    make -s uninstall DESTDIR="$copy/stage" && find stage -type f >"$BATS_FILE_TMPDIR/left" && make -s install) >/dev/null
  rm -rf "$copy"
}

installed() {
  "$PREFIX/bin/loopscope" "$@"
}

@test "uninstall leaves no file, and the C demos find their sources once the checkout is gone" {
  equal "$(cat "$BATS_FILE_TMPDIR/left")" ""
  contains "$(installed handout -o - demo:c-tour)" "ls_set_prepare(in_prepare, NULL)"
  equal "$(installed print --json demo:c-timeout | jq -r .file | tail -n 1)" "$PREFIX/share/loopscope/demos/c-timeout.c"
}

@test "the probe and the JavaScript demos are found too" {
  needs_node
  equal "$(installed print --json demo:phases | jq -j .stdout | xargs)" "8 3 2 1 4 7 6 5"
}

@test "a program built with pkg-config is followed as far as its crash" {
  cp "$TESTS/programs/crashes.c" my.c
  # shellcheck disable=SC2046
  cc my.c $(PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig pkg-config --cflags --libs loopscope) -o my
  run -0 --separate-stderr installed print --json ./my
  equal "$(jq -cs 'map([.name, .max_depth, .stdout])' <<<"$output")" \
    '[["main",1,""],["nested",2,"with printf\n"],["crash",1,""]]'
  contains "$(installed print ./my)" "killed by signal 11"
}

@test "the example in loopscope(3) builds, and prints what it says" {
  sed -n '/^#include <loopscope.h>/,/^\.Ed/p' "$ROOT/man/loopscope.3" | sed '$d' >my.c
  # shellcheck disable=SC2046
  cc my.c $(PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig pkg-config --cflags --libs loopscope) -o my
  equal "$(./my | xargs)" "main tick timer"
  equal "$(installed print --json ./my | jq -j .stdout | xargs)" "main tick timer"
}

@test "an installed loopscope builds a C source, and writes a page" {
  equal "$(installed print --json "$ROOT/demos/c-timeout.c" | jq -j .stdout | xargs)" "1 3 2"
  contains "$(installed page -o - demo:c-stack)" "function drawRow"
}

@test "bash completes commands, options and demos" {
  complete_line() {
    PATH=$PREFIX/bin:$PATH bash -c '. "$1"; COMP_LINE=$2; COMP_POINT=${#2}; _loopscope; echo "${COMPREPLY[*]}"' - \
      "$PREFIX/share/bash-completion/completions/loopscope" "$1"
  }
  equal "$(complete_line 'loopscope han')" handout
  equal "$(complete_line 'loopscope print --qu')" --queues
  equal "$(complete_line 'loopscope --view t')" tasks
  equal "$(complete_line 'loopscope demo:c-to')" c-tour
}

@test "fish completes demos" {
  needs fish
  contains "$(PATH=$PREFIX/bin:$PATH HOME=$PWD fish -c "source $PREFIX/share/fish/vendor_completions.d/loopscope.fish; complete -C 'loopscope print demo:c-to'")" demo:c-tour
}

@test "zsh completes demos" {
  needs zsh
  open_terminal "PATH=$PREFIX/bin:\$PATH HOME=$PWD zsh -f"
  press "fpath=($PREFIX/share/zsh/site-functions \$fpath); autoload compinit; compinit -u; echo \$((6*7))" Enter
  sees 42
  press "loopscope print demo:c-to" Tab
  sees "loopscope print demo:c-tour"
}
