#include "cli/status.h"

#include "words/alive.h"
#include "words/ending.h"
#include "words/loop_story.h"
#include "words/text.h"

#include <signal.h>
#include <sys/resource.h>

int complain(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *printable = text_printable(message, -1);
  fprintf(stderr, "loopscope: %s\n", g_strchomp(printable));
  return STATUS_FAILED;
}

void complain_of_each(const GPtrArray *sentences) {
  for (guint i = 0; i < sentences->len; i++)
    complain("%s", (char *)sentences->pdata[i]);
}

void complain_of_ending(const struct loop *loop) {
  g_autofree char *ending = ending_of_run(loop);
  const struct loop *shown = loops_main(loop);
  g_autofree char *alive =
      alive_answer((struct lens){.loop = shown, .at = loop_last_moment(shown)});
  if (loop->cut != CUT_NONE)
    complain("%s\n%s", ending, alive);
  else if (loop->exit_signal || (shown->last_error && shown->exit_status) ||
           ending_is_untimely(shown) || loops_have_unwatched(loop) || !shown->number)
    complain("%s", ending);
}

void complain_of_generated(const struct session *session) {
  const GPtrArray *sources = model_sources(session_model(session));
  for (guint i = 0; i < sources->len; i++) {
    const struct source *source = sources->pdata[i];
    if (source->generated)
      complain("%s is shown %s", source->name, loop_story_generated(source));
  }
}

void die_by_signal(int number) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  signal(number, SIG_DFL);
  raise(number);
}

int status_of_cut(enum cut_reason cut) {
  if (cut == CUT_NONE)
    return STATUS_SHOWN;
  return cut == CUT_INTERRUPTED || cut == CUT_TRUNCATED ? STATUS_FAILED : STATUS_CUT;
}

int status_of_run(const struct session *session, bool says_why) {
  const struct loop *loop = session_loop(session);
  if (session_error(session))
    return complain("%s", session_error(session)->message);
  g_autofree char *reason = says_why && loop->cut != CUT_NONE ? ending_tell(loop) : NULL;
  if (reason)
    complain("%s", reason);
  return status_of_cut(loop->cut);
}
