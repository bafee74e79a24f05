AM_CPPFLAGS = -I$(srcdir)/src $(UV_CFLAGS) $(GLIB_CFLAGS)
ARFLAGS = cr
COMMON_CFLAGS = -std=gnu11 $(WARNINGS)

# The program. All but its command line is a library, so that tests can link it.

bin_PROGRAMS = loopscope
noinst_LIBRARIES = libviewer.a

viewer_cppflags = $(AM_CPPFLAGS) $(VIEWER_CFLAGS) \
  -DPKGLIBDIR='"$(pkglibdir)"' -DPKGDATADIR='"$(pkgdatadir)"' \
  -DLIBDIR='"$(libdir)"' -DINCLUDEDIR='"$(includedir)"' \
  -DENGINE_FLAGS='"$(WATCHABLE_CFLAGS) $(UV_CFLAGS) $(UV_LIBS) $(DL_LIBS)"'
viewer_cflags = $(COMMON_CFLAGS) $(SANITIZERS)
viewer_libs = libviewer.a $(UV_LIBS) $(GLIB_LIBS) $(VIEWER_LIBS)

if HAVE_PROBE
program_sources = \
  src/trace/channel.c src/session/forward.c src/session/forward.h src/session/launch.c \
  src/session/outlet.c src/session/outlet.h src/session/program.c src/session/warden.c \
  src/session/warden.h src/warden/family.c src/warden/family.h
else
program_sources = src/session/no_program.c
endif
model_sources = \
  src/base/diff.c src/base/diff.h src/source/declarations.c src/source/declarations.h \
  src/source/expressions.c src/source/expressions.h src/source/lesson.c src/source/lesson.h \
  src/source/lexer.c src/source/lexer.h src/source/mapped.c src/source/mapped.h \
  src/source/revision.c src/source/revision.h src/source/scan.h src/source/source.c \
  src/source/source.h src/source/source_map.c src/source/source_map.h src/source/statements.c \
  src/source/statements.h src/source/syntax.c src/source/syntax.h src/source/typography.c \
  src/source/typography.h src/model/build_calls.c src/model/build_calls.h \
  src/model/build_promises.c src/model/build_promises.h src/model/build_variables.c \
  src/model/build_variables.h src/model/build_waits.c src/model/build_waits.h src/model/builder.c \
  src/model/builder.h src/model/building.c src/model/building.h src/model/causes.c \
  src/model/causes.h src/model/finding.h src/model/findings.c src/model/findings.h \
  src/model/hot.c src/model/hot.h src/model/loop.h src/model/loops.c src/model/loops.h \
  src/model/model.c src/model/model.h src/model/navigate.c src/model/navigate.h src/model/news.c \
  src/model/news.h src/model/order.c src/model/order.h src/model/pool.c src/model/pool.h \
  src/model/promises.c src/model/promises.h src/model/queues.c src/model/queues.h \
  src/model/race.c src/model/race.h src/model/scope.c src/model/scope.h src/model/shown.c \
  src/model/shown.h src/model/spans.c src/model/spans.h src/model/stalls.c src/model/stalls.h \
  src/model/state.c src/model/state.h src/model/strand.c src/model/strand.h src/model/texts.c \
  src/model/texts.h src/model/throws.c src/model/throws.h
run_sources = $(model_sources) $(program_sources) \
  src/base/failure.c src/base/failure.h src/base/faults.h src/base/files.c src/base/files.h \
  src/base/level.h src/base/sorted.h src/trace/channel.h src/trace/codec.c src/trace/codec.h \
  src/trace/event.c src/trace/event.h src/trace/reader.c src/trace/reader.h src/trace/recording.c \
  src/trace/recording.h src/trace/version1.c src/trace/version1.h src/trace/writer.c \
  src/trace/writer.h src/runtime/command.c src/runtime/command.h src/runtime/engine.c \
  src/runtime/installation.c src/runtime/installation.h src/runtime/jsdom.c src/runtime/jsdom.h \
  src/runtime/node.c src/runtime/runtime.h src/runtime/runtimes.c src/runtime/runtimes.h \
  src/session/bounds.h src/session/build.c src/session/build.h src/session/course.c \
  src/session/course.h src/session/cursor.c src/session/cursor.h src/session/inlet.c \
  src/session/inlet.h src/session/launch.h src/session/loader.c src/session/loader.h \
  src/session/privacy.c src/session/privacy.h src/session/program.h src/session/progress.c \
  src/session/progress.h src/session/session.c src/session/session.h src/session/stop.c \
  src/session/stop.h src/session/tally.c src/session/tally.h src/session/target.c \
  src/session/target.h src/session/text_file.c src/session/text_file.h src/words/alive.c \
  src/words/alive.h src/words/answers.c src/words/answers.h src/words/arguments.c \
  src/words/arguments.h src/words/calls.c src/words/calls.h src/words/comparison.c \
  src/words/comparison.h src/words/ending.c src/words/ending.h src/words/explain.c \
  src/words/explain.h src/words/finding_story.c src/words/finding_story.h src/words/hot_story.c \
  src/words/hot_story.h src/words/label.c src/words/label.h src/words/loop_story.c \
  src/words/loop_story.h src/words/narration.c src/words/narration.h src/words/pool_story.c \
  src/words/pool_story.h src/words/promise_list.c src/words/promise_list.h \
  src/words/promise_names.c src/words/promise_names.h src/words/promise_story.c \
  src/words/promise_story.h src/words/reason.c src/words/reason.h src/words/text.c \
  src/words/text.h src/words/trace.c src/words/trace.h src/words/variable_list.c \
  src/words/variable_list.h src/view/animation.c src/view/animation.h src/view/bands.c \
  src/view/bands.h src/view/card.c src/view/card.h src/view/chips.c src/view/chips.h \
  src/view/classic.c src/view/classic.h src/view/code.c src/view/code.h src/view/error_card.c \
  src/view/error_card.h src/view/grid.c src/view/grid.h src/view/lanes.c src/view/lanes.h \
  src/view/layout.c src/view/layout.h src/view/loop_panel.c src/view/margins.c src/view/margins.h \
  src/view/output_panel.c src/view/overview.c src/view/overview.h src/view/panels.c \
  src/view/panels.h src/view/promise_panel.c src/view/ring.c src/view/ring.h src/view/scene.c \
  src/view/scene.h src/view/settings.h src/view/share.c src/view/share.h src/view/sheet.c \
  src/view/sheet.h src/view/source_panel.c src/view/stack_panel.c src/view/style.c \
  src/view/style.h src/view/timeline_panel.c src/view/view.c src/view/view.h \
  src/view/waiting_panel.c src/view/waterfall.c src/view/waterfall.h src/export/beats.c \
  src/export/cast.c src/export/export.c src/export/export.h src/export/film.c src/export/film.h \
  src/export/handout.c src/export/handout_calls.c src/export/handout_calls.h src/export/json.c \
  src/export/json.h src/export/markdown.c src/export/markdown.h src/export/page.c \
  src/export/report.c src/export/report.h src/export/steps.c src/export/steps.h src/export/text.c

libviewer_a_SOURCES = $(run_sources) \
  src/tui/action.c src/tui/action.h src/tui/actions.c src/tui/actions.h src/tui/app.c \
  src/tui/app.h src/tui/build_errors.c src/tui/build_errors.h src/tui/control.c src/tui/control.h \
  src/tui/display.c src/tui/display.h src/tui/editing.c src/tui/editing.h src/tui/guess.c \
  src/tui/guess.h src/tui/input.c src/tui/input.h src/tui/lessons.c src/tui/lessons.h \
  src/tui/menu.c src/tui/menu.h src/tui/moves.c src/tui/moves.h src/tui/narrowing.c \
  src/tui/narrowing.h src/tui/notable.c src/tui/notable.h src/tui/other_loops.c \
  src/tui/other_loops.h src/tui/other_side.c src/tui/other_side.h src/tui/play.c src/tui/play.h \
  src/tui/predict.c src/tui/predict.h src/tui/quiz.c src/tui/quiz.h src/tui/runs.c src/tui/runs.h \
  src/tui/save.c src/tui/save.h src/tui/scratch.c src/tui/scratch.h src/tui/screen.c \
  src/tui/screen.h src/tui/search.c src/tui/search.h src/tui/suspend.c src/tui/suspend.h \
  src/tui/terminal.c src/tui/terminal.h src/tui/variables.c src/tui/variables.h src/tui/viewer.c \
  src/tui/viewer.h src/tui/what_if.c src/tui/what_if.h
libviewer_a_CPPFLAGS = $(viewer_cppflags)
libviewer_a_CFLAGS = $(viewer_cflags)

loopscope_SOURCES = \
  src/cli/batch.c src/cli/batch.h src/cli/cast.c src/cli/commands.h src/cli/demos.c \
  src/cli/destination.c src/cli/destination.h src/cli/document.c src/cli/document.h \
  src/cli/handout.c src/cli/main.c src/cli/options.c src/cli/options.h src/cli/page.c \
  src/cli/print.c src/cli/record.c src/cli/report.c src/cli/status.c src/cli/status.h \
  src/cli/view.c
loopscope_CPPFLAGS = $(viewer_cppflags)
loopscope_CFLAGS = $(viewer_cflags)
loopscope_LDADD = $(viewer_libs)

# It stands by while a program runs.

helperdir = $(pkglibdir)
if HAVE_PROBE
helper_PROGRAMS = warden
endif
warden_SOURCES = src/warden/family.c src/warden/family.h src/warden/main.c
warden_CFLAGS = $(COMMON_CFLAGS)
warden_LDADD =

# The probes. They take libuv and Node-API from the process that they are loaded into, and bind
# lazily, since that process may be a shell script that only goes on to start Node.

probedir = $(pkglibdir)
probe_PROGRAMS =
if HAVE_PROBE
probe_PROGRAMS += probe-engine.so
endif
probe_cflags = $(COMMON_CFLAGS) $(PROBE_SANITIZERS) $(LTO_CFLAGS) -fPIC -fvisibility=hidden -fplt \
  -ftls-model=initial-exec -fno-omit-frame-pointer
probe_link = $(CC) $(probe_cflags) $(CFLAGS) $(LDFLAGS) -shared -Wl,-z,lazy -o $@
probe_sources = \
  src/trace/channel.c src/trace/codec.c src/trace/event.c src/probe/probe.c src/probe/probe.h \
  src/probe/process/children.c src/probe/process/children.h src/probe/process/clock.c \
  src/probe/process/clock.h src/probe/process/deadlines.c src/probe/process/hold.c \
  src/probe/process/hold.h src/probe/process/interpose.h src/probe/process/process.c \
  src/probe/process/process.h src/probe/process/streams.c src/probe/process/streams.h \
  src/probe/process/tuples.c src/probe/process/tuples.h src/probe/loop/allowance.c \
  src/probe/loop/allowance.h src/probe/loop/gate.c src/probe/loop/gate.h \
  src/probe/loop/libuv_queues.c src/probe/loop/libuv_queues.h src/probe/loop/markers.c \
  src/probe/loop/markers.h src/probe/loop/nudger.c src/probe/loop/nudger.h \
  src/probe/loop/phases.c src/probe/loop/phases.h src/probe/loop/printed.c \
  src/probe/loop/printed.h src/probe/loop/recorder.c src/probe/loop/recorder.h \
  src/probe/loop/running.c src/probe/loop/running.h src/probe/loop/timers.c \
  src/probe/loop/timers.h src/probe/loop/uring.c src/probe/loop/uring.h src/probe/loop/uv_list.h \
  src/probe/loop/watch.c src/probe/loop/watch.h src/probe/calls/output.c \
  src/probe/calls/output.h src/probe/calls/poll.c src/probe/calls/pool.c src/probe/calls/pool.h \
  src/probe/calls/standard_io.c src/probe/calls/standard_io.h \
  src/probe/loop/pool_jobs.c src/probe/loop/pool_jobs.h src/probe/loop/sampler.c \
  src/probe/loop/sampler.h src/probe/process/memory.h src/probe/follow/environment.c \
  src/probe/follow/exec.c src/probe/process/sender.c src/probe/process/sender.h

probe_engine_so_SOURCES = $(probe_sources) \
  src/probe/engine/hooks.c src/probe/engine/native_stack.c src/probe/engine/native_stack.h
probe_engine_so_CFLAGS = $(probe_cflags) $(DW_CFLAGS)
probe_engine_so_LINK = $(probe_link)
probe_engine_so_LDADD = $(GLIB_LIBS) $(DW_LIBS) $(DL_LIBS)

if HAVE_NODE
probe_PROGRAMS += probe-node.so follow.so
endif
# It goes into any program on the way to a Node, so it needs only libc.
follow_so_SOURCES = src/probe/follow/environment.c src/probe/follow/environment.h \
  src/probe/follow/exec.c src/probe/follow/exec.h src/probe/follow/passer.c
follow_so_CFLAGS = $(COMMON_CFLAGS) -fPIC -fvisibility=hidden
follow_so_LINK = $(CC) $(follow_so_CFLAGS) $(CFLAGS) $(LDFLAGS) -shared -o $@
follow_so_LDADD = $(DL_LIBS)
probe_node_so_SOURCES = $(probe_sources) \
  src/source/declarations.c src/source/expressions.c src/source/lexer.c src/source/mapped.c \
  src/source/source.c src/source/source_map.c src/source/syntax.c src/probe/v8/chain.c \
  src/probe/v8/chain.h src/probe/v8/contexts.c src/probe/v8/contexts.h src/probe/v8/debug_hooks.c \
  src/probe/v8/debug_hooks.h src/probe/v8/frames.c src/probe/v8/frames.h src/probe/v8/heap.c \
  src/probe/v8/heap.h src/probe/v8/identities.c src/probe/v8/identities.h \
  src/probe/v8/intrinsics.c src/probe/v8/intrinsics.h src/probe/v8/isolate.c \
  src/probe/v8/isolate.h src/probe/v8/js.c src/probe/v8/js.h src/probe/v8/v8.c src/probe/v8/v8.h \
  src/probe/node/activations.c src/probe/node/activations.h src/probe/node/addon.c \
  src/probe/node/arrival.c src/probe/node/async_hooks.c src/probe/node/async_hooks.h \
  src/probe/node/async_ids.c src/probe/node/async_ids.h src/probe/node/breakpoints.c \
  src/probe/node/breakpoints.h src/probe/node/closings.c src/probe/node/closings.h \
  src/probe/node/errors.c src/probe/node/errors.h src/probe/node/followed.c \
  src/probe/node/followed.h src/probe/node/handles.c src/probe/node/handles.h \
  src/probe/node/http.c src/probe/node/http.h src/probe/node/io.c src/probe/node/io.h \
  src/probe/node/job_queue.c src/probe/node/job_queue.h src/probe/node/layouts.c \
  src/probe/node/layouts.h src/probe/node/line_steps.c src/probe/node/line_steps.h \
  src/probe/node/listeners.c src/probe/node/listeners.h src/probe/node/maps.c \
  src/probe/node/maps.h src/probe/node/messages.c src/probe/node/messages.h \
  src/probe/node/names.c src/probe/node/names.h src/probe/node/owners.c src/probe/node/owners.h \
  src/probe/node/preview.c src/probe/node/preview.h src/probe/node/primitives.c \
  src/probe/node/primitives.h src/probe/node/process_events.c src/probe/node/process_events.h \
  src/probe/node/promise_table.c src/probe/node/promise_table.h src/probe/node/promises.c \
  src/probe/node/promises.h src/probe/node/reactions.c src/probe/node/reactions.h \
  src/probe/node/resources.c src/probe/node/resources.h src/probe/node/samples.c \
  src/probe/node/samples.h src/probe/node/scripts.c src/probe/node/scripts.h \
  src/probe/node/secrets.c src/probe/node/secrets.h src/probe/node/sightings.c \
  src/probe/node/sightings.h src/probe/node/signals.c src/probe/node/signals.h \
  src/probe/node/stack.c src/probe/node/stack.h src/probe/node/stack_cache.c \
  src/probe/node/stack_cache.h src/probe/node/steps.c src/probe/node/steps.h \
  src/probe/node/timer_objects.c src/probe/node/timer_objects.h src/probe/node/values.c \
  src/probe/node/values.h src/probe/node/variables.c src/probe/node/variables.h \
  src/probe/node/work.c src/probe/node/work.h src/probe/node/wraps.c src/probe/node/wraps.h
# Node has a uv.h of its own.
probe_node_so_CFLAGS = $(probe_cflags) $(JANSSON_CFLAGS) -idirafter $(NODE_HEADERS)
# A worker finds it by this name.
probe_node_so_LINK = $(probe_link) -Wl,-soname,probe-node.so
probe_node_so_LDADD = $(GLIB_LIBS) $(JANSSON_LIBS) $(DL_LIBS) -lm
dist_pkgdata_DATA = src/probe/node/preload.cjs src/probe/node/dom.cjs \
  src/export/page.html src/export/page.js

# The engine. It is static, so that a program finds it under any prefix.

if HAVE_PROBE
lib_LIBRARIES = libloopscope.a
include_HEADERS = src/engine/loopscope.h
pkgconfig_DATA = loopscope.pc
endif
engine_sources = \
  src/engine/file.c src/engine/run.c src/engine/schedule.c src/engine/stream.c \
  src/engine/task.c src/engine/task.h
libloopscope_a_SOURCES = $(engine_sources)
libloopscope_a_CFLAGS = $(COMMON_CFLAGS) -fPIC

# The demos. Those in C are the only sources built with the default flags.

demodir = $(pkgdatadir)/demos
dist_demo_DATA = \
  demos/alive.js demos/all.js demos/async-pair.js demos/await-catch.js demos/await.js \
  demos/between-timers.js demos/blocked.js demos/c-microtasks.c demos/c-mixed.c demos/c-phases.c \
  demos/c-stack.c demos/c-timeout.c demos/c-timers.c demos/c-tour.c demos/catch.js demos/chain.js \
  demos/closures.js demos/course demos/executor.js demos/for-each.js demos/http.js \
  demos/intervals.js demos/lost-update.js demos/microtasks.js demos/mixed.js demos/no-race.js \
  demos/package.json demos/parallel.js demos/phases.js demos/promise-race.js demos/race.js \
  demos/read-file.js demos/rejection.js demos/return-promise.js demos/sockets.js demos/stack.js \
  demos/starve-awaits.js demos/starve-ticks.js demos/thread-pool.js demos/tick-first.js \
  demos/tick-in-job.js demos/tick-module.mjs demos/timeout.js demos/timers.js demos/worker.js

builtdemodir = $(pkglibdir)/demos
if HAVE_PROBE
builtdemo_PROGRAMS = \
  demos/c-microtasks demos/c-mixed demos/c-phases demos/c-stack demos/c-timeout demos/c-timers \
  demos/c-tour
endif
AM_CFLAGS = $(COMMON_CFLAGS) -Wno-unused-parameter $(WATCHABLE_CFLAGS) -I$(srcdir)/src/engine
LDADD = libloopscope.a $(UV_LIBS) $(DL_LIBS)

# By this link a loopscope that is not installed finds the demos and the preload.
all-local: source-tree
source-tree:
	$(AM_V_GEN)$(LN_S) '$(abs_srcdir)' $@
CLEANFILES = source-tree

# Documentation and completions.

dist_man_MANS = man/loopscope.1 man/loopscope.3
dist_doc_DATA = README.md CHANGELOG.md
manualdir = $(docdir)/docs
dist_manual_DATA = \
  docs/architecture.md docs/event-loop.md docs/fidelity.md docs/performance.md \
  docs/recordings.md docs/teaching.md docs/loopscope.svg docs/learning.svg docs/teaching.svg \
  docs/debugging.svg

bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = completions/loopscope
zshcompletiondir = $(datadir)/zsh/site-functions
dist_zshcompletion_DATA = completions/_loopscope
fishcompletiondir = $(datadir)/fish/vendor_completions.d
dist_fishcompletion_DATA = completions/loopscope.fish

# Tests. The programs are built beside loopscope, so that they find the demos as it does.

test_programs = unit-test trace-test model-test
if HAVE_PROBE
test_programs += probe-test screen-test picture-test learning-test engine-test
endif
check_PROGRAMS = $(test_programs) line-values
line_values_SOURCES = tests/line-values.c
line_values_CPPFLAGS = $(viewer_cppflags)
line_values_CFLAGS = $(viewer_cflags)
line_values_LDADD = $(viewer_libs)
unit_test_SOURCES = tests/unit-test.c tests/driver.c tests/driver.h
unit_test_CPPFLAGS = $(viewer_cppflags)
unit_test_CFLAGS = $(viewer_cflags)
unit_test_LDADD = $(viewer_libs)
trace_test_SOURCES = tests/trace-test.c
trace_test_CPPFLAGS = $(viewer_cppflags)
trace_test_CFLAGS = $(viewer_cflags)
trace_test_LDADD = $(viewer_libs)
model_test_SOURCES = tests/model-test.c
model_test_CPPFLAGS = $(viewer_cppflags)
model_test_CFLAGS = $(viewer_cflags)
model_test_LDADD = $(viewer_libs)
# It is its own probe, and so cannot have AddressSanitizer's interposers as well.
probe_test_SOURCES = tests/probe-test.c src/probe/node/async_ids.c $(probe_sources) $(model_sources)
probe_test_CFLAGS = $(COMMON_CFLAGS) $(PROBE_SANITIZERS)
probe_test_LDFLAGS = -rdynamic
probe_test_LDADD = $(UV_LIBS) $(GLIB_LIBS) $(JANSSON_LIBS) $(DL_LIBS)
screen_helpers = tests/driver.c tests/driver.h tests/expect.c tests/expect.h
learning_test_SOURCES = tests/learning-test.c $(screen_helpers)
learning_test_CPPFLAGS = $(viewer_cppflags)
learning_test_CFLAGS = $(viewer_cflags)
learning_test_LDADD = $(viewer_libs)
screen_test_SOURCES = tests/screen-test.c $(screen_helpers)
screen_test_CPPFLAGS = $(viewer_cppflags)
screen_test_CFLAGS = $(viewer_cflags)
screen_test_LDADD = $(viewer_libs)
picture_test_SOURCES = tests/picture-test.c tests/driver.c tests/driver.h
picture_test_CPPFLAGS = $(viewer_cppflags)
picture_test_CFLAGS = $(viewer_cflags)
picture_test_LDADD = $(viewer_libs)
engine_test_SOURCES = tests/engine-test.c $(engine_sources)
engine_test_CFLAGS = $(viewer_cflags)
engine_test_LDADD = $(UV_LIBS) $(GLIB_LIBS) $(DL_LIBS)

bats_tests = \
  tests/cli.bats tests/course.bats tests/docs.bats tests/dom.bats tests/engine.bats \
  tests/exports.bats tests/files.bats tests/hard-input.bats tests/install.bats tests/lessons.bats \
  tests/loops.bats tests/opening.bats tests/page.bats tests/process.bats tests/projects.bats \
  tests/questions.bats tests/queues.bats tests/recordings.bats tests/scale.bats \
  tests/sentences.bats tests/terminal.bats tests/unchanged.bats tests/values.bats
if HAVE_PROBE
TESTS = $(test_programs) $(bats_tests)
else
TESTS = $(test_programs) tests/opening.bats
endif
TEST_EXTENSIONS = .bats
AM_TESTS_ENVIRONMENT = export BUILD_DIR='$(abs_builddir)' NODE_HEADERS='$(NODE_HEADERS)' \
  XDG_STATE_HOME='$(abs_builddir)/test-state';
tap_driver = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
LOG_DRIVER = $(tap_driver)
BATS_LOG_DRIVER = $(tap_driver)
# Why a test failed is shown right after its name.
AM_BATS_LOG_DRIVER_FLAGS = --comments
BATS_LOG_COMPILER = bats --tap

# make check-nodes NODES='/path/to/node …'
node_tests = screen-test picture-test learning-test tests/cli.bats tests/dom.bats \
  tests/lessons.bats tests/process.bats tests/queues.bats \
  tests/loops.bats tests/questions.bats tests/scale.bats tests/sentences.bats tests/unchanged.bats \
  tests/values.bats
check-nodes: all
	for node in $(NODES); do \
	  PATH="$$(dirname $$node):$$PATH" $(MAKE) check TESTS='$(node_tests)' || exit; \
	done

EXTRA_PROGRAMS = bench-viewer
bench_viewer_SOURCES = tests/bench/viewer.c tests/driver.c tests/driver.h
bench_viewer_CPPFLAGS = $(viewer_cppflags) -I$(srcdir)/tests
bench_viewer_CFLAGS = $(viewer_cflags)
bench_viewer_LDADD = $(viewer_libs)
bench: all bench-viewer
	node $(srcdir)/tests/bench/run.js '$(abs_builddir)'

fuzz_link = $(AM_V_CCLD)clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  $(DEFS) $(viewer_cppflags) -o $@ $(filter %.c,$^) $(UV_LIBS) $(GLIB_LIBS) $(VIEWER_LIBS)
fuzz-recording: tests/fuzz-recording.c $(run_sources)
	$(fuzz_link)
fuzz-source-map: tests/fuzz-source-map.c src/source/lexer.c src/source/mapped.c src/source/source.c \
  src/source/source_map.c src/source/syntax.c
	$(fuzz_link)
FUZZ_OPTIONS = -max_total_time=60
fuzz: fuzz-recording fuzz-source-map
	$(srcdir)/tests/fuzz $(FUZZ_OPTIONS)

CLEANFILES += bench-viewer fuzz-recording fuzz-source-map
clean-local:
	rm -rf fuzz-corpus fuzz-maps test-state
.PHONY: bench check-nodes fuzz

EXTRA_DIST = bootstrap docs/make-picture src/probe/README.md $(bats_tests) tests/arm64 tests/bench/run.js tests/cases tests/fuzz \
  tests/fuzz-recording.c tests/fuzz-source-map.c tests/helpers.bash tests/oracles tests/programs tests/recordings \
  tests/styled-cells.awk
