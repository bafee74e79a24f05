#include "tui/viewer.h"

#include "model/race.h"
#include "session/command.h"
#include "session/privacy.h"
#include "source/typography.h"
#include "tui/suspend.h"
#include "view/reports.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static void on_events(struct session *session, void *data) {
  (void)session;
  struct viewer *viewer = data;
  viewer->on_change(viewer->data);
}

static void close_session(struct viewer *viewer) {
  g_clear_pointer(&viewer->session, session_close);
  g_clear_pointer(&viewer->options.session.save_to, fclose);
}

void runs_close(struct viewer *viewer) {
  close_session(viewer);
  g_clear_pointer(&viewer->target, target_free);
}

static bool start(struct viewer *viewer, const struct target *target, enum nudge nudge,
                  uint32_t timer, GError **error) {
  struct session_options options = viewer->options.session;
  options.launch.probe.nudge = nudge;
  options.launch.probe.nudged_timer = timer;
  /* Kept on disk, in case it is to be saved. */
  int spool = target->kind == TARGET_RECORDING ? -1 : temporary_file(NULL);
  options.save_to = spool >= 0 ? fdopen(spool, "w+b") : NULL;
  /* The old program may hold a port that the new one wants. */
  if (viewer->session)
    session_interrupt(viewer->session);
  struct session *session = session_start(viewer->uv, target, &options, on_events, viewer, error);
  if (!session) {
    g_clear_pointer(&options.save_to, fclose);
    return false;
  }
  close_session(viewer);
  viewer->session = session;
  viewer->options.session.save_to = options.save_to;
  viewer->started_at = viewer->now;
  viewer->shows_menu = false;
  viewer->view = (struct view){.level = viewer->view.level};
  viewer->moved_at = INT64_MIN / 2;
  g_free(viewer->quiz.verdict);
  viewer->quiz = (struct quiz){0};
  cursor_start(&viewer->cursor, session, viewer->now);
  return true;
}

bool runs_open(struct viewer *viewer, struct target *target, GError **error) {
  if (!start(viewer, target, NUDGE_NONE, 0, error)) {
    target_free(target);
    return false;
  }
  if (viewer->target)
    target_free(viewer->target);
  viewer->target = target;
  if (target->demo) {
    g_free(viewer->lesson);
    viewer->lesson = g_strdup(target->demo);
  }
  return true;
}

static void report(struct viewer *viewer, const GError *error) {
  if (error)
    viewer_say(viewer, "%s", error->message);
}

static bool open_copy(struct viewer *viewer, const char *name, const char *text, bool edits_first) {
  g_autoptr(GError) error = NULL;
  g_autofree char *path = scratch_write(&viewer->scratch, name, text, &error);
  const struct target *original = viewer->shows_menu ? NULL : viewer->target;
  viewer->scratch.holds_work = viewer->scratch.holds_work || edits_first || !original;
  struct target *copy = path && (!edits_first || suspend_for_editor(viewer->session, path, &error))
                            ? target_resolve(path, original ? original->arguments : NULL, &error)
                            : NULL;
  if (copy) {
    copy->skips_waits = original && original->skips_waits;
    runs_open(viewer, copy, &error);
  }
  report(viewer, error);
  return !error;
}

static bool load_menu(struct viewer *viewer) {
  g_autoptr(GError) error = NULL;
  if (!viewer->menu.course)
    menu_load(&viewer->menu, command_can_run_node(&viewer->options.session.launch, NULL), &error);
  report(viewer, error);
  return !error;
}

void runs_show_menu(struct viewer *viewer) {
  viewer->shows_menu = load_menu(viewer);
  if (viewer->shows_menu)
    viewer->menu.selected = MAX(course_find(viewer->menu.course, viewer->lesson), 0);
}

static void open_lesson(struct viewer *viewer, int position) {
  const struct demo *demo = viewer->menu.course->pdata[position];
  g_autofree char *name = g_strconcat("demo:", demo->name, NULL);
  g_autoptr(GError) error = NULL;
  struct target *target = target_resolve(name, NULL, &error);
  if (target)
    runs_open(viewer, target, &error);
  report(viewer, error);
}

void runs_menu_key(struct viewer *viewer, const struct key *key) {
  struct menu *menu = &viewer->menu;
  if (g_str_equal(key->name, "Esc") && !menu->snippet && viewer->session)
    viewer->shows_menu = false;
  enum menu_choice choice = menu_key(menu, key, viewer->height);
  viewer->wants_to_quit = choice == MENU_QUIT;
  if (choice == MENU_LESSON)
    open_lesson(viewer, menu->selected);
  if (choice == MENU_SNIPPET) {
    g_autofree char *text = g_string_free(g_steal_pointer(&menu->snippet), false);
    bool is_module = g_regex_match_simple("^(import\\s|export\\s|await\\s)", text,
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    open_copy(viewer, is_module ? "snippet.mjs" : "snippet.js", text, false);
  }
}

void runs_next_lesson(struct viewer *viewer) {
  if (!load_menu(viewer))
    return;
  int next = course_find(viewer->menu.course, viewer->lesson) + 1;
  if (next == 0 || next == (int)viewer->menu.course->len)
    runs_show_menu(viewer);
  else
    open_lesson(viewer, next);
}

static bool can_run_again(struct viewer *viewer) {
  if (viewer->target->kind == TARGET_RECORDING)
    viewer_say(viewer, "This is a recording, and opening one never runs anything.");
  return viewer->target->kind != TARGET_RECORDING;
}

static bool restart(struct viewer *viewer, enum nudge nudge, uint32_t timer) {
  g_autoptr(GError) error = NULL;
  if (target_reload(viewer->target, &error))
    start(viewer, viewer->target, nudge, timer, &error);
  report(viewer, error);
  return !error;
}

void runs_again(struct viewer *viewer) {
  if (!can_run_again(viewer) || !restart(viewer, NUDGE_NONE, 0))
    return;
  if (viewer->target->kind != TARGET_STDIN && !viewer->options.session.launch.hides_input &&
      lseek(STDIN_FILENO, 0, SEEK_CUR) < 0)
    viewer_say(viewer, "Standard input is a pipe, so this run gets only what the last one left.");
}

static const char *name_for_copy(const struct viewer *viewer) {
  return viewer->target->kind == TARGET_SCRIPT ? viewer->cursor.lens.loop->main_source->name
                                               : "snippet.js";
}

void runs_edit(struct viewer *viewer) {
  const struct target *target = viewer->target;
  g_autoptr(GError) error = NULL;
  if (!can_run_again(viewer))
    return;
  if (target->kind == TARGET_ENGINE)
    viewer_say(viewer, "A C program has to be built again (see loopscope(3)); then press %s.",
               action_key(ACTION_RERUN));
  else if (target->demo || target->kind != TARGET_SCRIPT)
    open_copy(viewer, name_for_copy(viewer), target->source->str, true);
  else if (suspend_for_editor(viewer->session, target->path, &error))
    restart(viewer, NUDGE_NONE, 0);
  report(viewer, error);
}

void runs_straighten(struct viewer *viewer) {
  const struct source *source = viewer->cursor.lens.loop->main_source;
  if (!can_run_again(viewer))
    return;
  if (!source || source->is_c || !typography_find(source, &(uint32_t){0})) {
    viewer_say(viewer, "The code has no curly quotes or other typography to put right.");
    return;
  }
  g_autofree char *text = typography_straighten(source);
  if (open_copy(viewer, name_for_copy(viewer), text, false))
    viewer_say(viewer, "This is a straightened copy. The original is unchanged.");
}

void runs_other_side(struct viewer *viewer) {
  struct lens lens = viewer->cursor.lens;
  const struct loop *loop = lens.loop;
  if (!can_run_again(viewer))
    return;
  /* The race at this step, or else the first from here on. */
  uint32_t index = MAX(state_steps_begun(lens), 1) - 1;
  uint32_t timer = 0;
  bool hastens = false;
  for (uint32_t tried = 0; !timer && tried < MIN(state_steps(lens)->len, 1000); tried++) {
    uint32_t at = (index + tried) % state_steps(lens)->len;
    struct race race = race_of(loop, state_step_id(state_steps(lens), at));
    hastens = state_is_timer(loop, race.loser) &&
              (!state_is_timer(loop, race.winner) || race.loser < race.winner);
    timer = race.loser ? race_timer_number(loop, hastens ? race.loser : race.winner) : 0;
    index = timer ? at : index;
  }
  if (!timer) {
    viewer_say(viewer, "There is no race with a timer here to run the other way.");
  } else if (restart(viewer, hastens ? NUDGE_EARLY : NUDGE_LATE, timer)) {
    cursor_forward(&viewer->cursor, STRIDE_STEP, index + 1, viewer->now);
    viewer_say(viewer, "Run again as on a %s machine, so that the timer %s.",
               hastens ? "slower" : "faster", hastens ? "is due in time" : "is not yet due");
  }
}

void runs_save(struct viewer *viewer, const char *path) {
  g_autofree char *expanded = g_str_has_prefix(path, "~/")
                                  ? g_build_filename(g_get_home_dir(), path + 2, NULL)
                                  : g_strdup(path);
  mode_t usual_mode = privacy_usual_mode(expanded);
  int fd = open(expanded, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_MODE);
  FILE *file = fd >= 0 ? fdopen(fd, "wb") : NULL;
  bool is_saved = file && session_copy_recording(viewer->session, file);
  is_saved = (!file || fclose(file) == 0) && is_saved;
  if (!is_saved) {
    viewer_say(viewer, "Cannot save as %s: %s.", path, g_strerror(errno));
    if (file)
      unlink(expanded);
    return;
  }
  const GPtrArray *sources = model_sources(session_model(viewer->session));
  privacy_apply(expanded, usual_mode, viewer->target, sources);
  g_autofree char *others = privacy_other_sources(viewer->cursor.lens.loop->main_source, sources);
  viewer_say(viewer, "Saved as %s.%s%s", path, others ? " It also holds source from " : "",
             others ? others : "");
}
