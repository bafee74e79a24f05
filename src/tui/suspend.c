#include "tui/suspend.h"

#include "base/failure.h"
#include "tui/terminal.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

void suspend_self(struct session *session) {
  terminal_release();
  session_stop_together(session);
}

static void on_key_in_editor(int signal) {
  (void)signal;
}

/* Stopping with the editor, and no sooner, lets it put the terminal in order first. */
static int wait_for_editor(struct session *session, GPid editor) {
  for (int status = 0;;) {
    pid_t found = waitpid(editor, &status, WUNTRACED);
    if (found == editor && WIFSTOPPED(status)) {
      session_stop_together(session);
      kill(editor, SIGCONT);
    } else if (found == editor || errno != EINTR) {
      return status;
    }
  }
}

bool suspend_for_editor(struct session *session, const char *path, GError **error) {
  static const int typed_signals[] = {SIGINT, SIGQUIT, SIGTSTP};
  const char *editor = g_getenv("EDITOR");
  editor = editor && *editor ? editor : g_getenv("VISUAL");
  editor = editor && *editor ? editor : "vi";
  /* As with git, the variable is a shell command. The path is an argument, and so stays a path. */
  g_autofree char *script = g_strconcat(editor, " \"$1\" </dev/tty", NULL);
  const char *arguments[] = {"/bin/sh", "-c", script, "sh", path, NULL};

  /* They are the editor's. Were they ignored, it would inherit that. */
  struct sigaction ours[G_N_ELEMENTS(typed_signals)];
  for (size_t i = 0; i < G_N_ELEMENTS(typed_signals); i++)
    sigaction(typed_signals[i], &(struct sigaction){.sa_handler = on_key_in_editor}, &ours[i]);
  terminal_release();
  GPid pid;
  bool has_started = g_spawn_async(NULL, (char **)arguments, NULL,
                                   G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                                   NULL, &pid, error);
  int status = has_started ? wait_for_editor(session, pid) : 0;
  terminal_resume();
  for (size_t i = 0; i < G_N_ELEMENTS(typed_signals); i++)
    sigaction(typed_signals[i], &ours[i], NULL);
  return has_started && (g_spawn_check_wait_status(status, NULL) ||
                         fail(error, "The editor (%s) failed; set EDITOR to another.", editor));
}
