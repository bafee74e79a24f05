/* Gets a Node that another process has started ready to load the preload, before it reads its
 * options; and tells how the Nodes that this one starts have ended. */
#include "probe/follow/environment.h"
#include "probe/follow/exec.h"
#include "probe/loop/recorder.h"
#include "probe/node/maps.h"
#include "probe/process/interpose.h"
#include "probe/process/process.h"
#include "probe/v8/v8.h"

#include <string.h>
#include <sys/wait.h>

/* These only ever start the next process, and are left to run at full speed. */
static bool is_launcher(const char *script) {
  g_autofree char *path = script ? realpath(script, NULL) : NULL;
  return path && g_regex_match_simple("/(npm/bin/np[mx]-cli|yarn/bin/yarn|pnpm/bin/"
                                      "pnp[mx]|corepack/dist/[a-z]+|tsx/dist/cli)\\.[cm]?js$",
                                      path, G_REGEX_RAW, 0);
}

/* Node takes NODE_OPTIONS from an env file only if the variable is not set. */
static bool takes_options_from_file(char **word) {
  const char *path = strchr(*word, '=') ? strchr(*word, '=') + 1 : word[1];
  g_autofree char *text = NULL;
  return g_str_has_prefix(*word, "--env-file") && !environment_get("NODE_OPTIONS") && path &&
         g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
         g_file_get_contents(path, &text, NULL, NULL) && strstr(text, "NODE_OPTIONS");
}

static const char *obstacle_among(char **words) {
  for (; words && *words; words++) {
    if (g_regex_match_simple("^--(experimental-)?(permission|policy)(=|$)", *words, G_REGEX_RAW, 0))
      return "its permissions would not let it load the probe";
    if (g_str_equal(*words, "--no-addons"))
      return "it allows no addons";
    if (g_str_has_prefix(*words, "--build-snapshot") || g_str_has_prefix(*words, "--snapshot-blob"))
      return "it has a snapshot of its own";
    if (g_regex_match_simple("^--inspect-(brk|wait)", *words, G_REGEX_RAW, 0))
      return "it waits for a debugger, which would stop in the probe";
    if (takes_options_from_file(words))
      return "it takes its NODE_OPTIONS from a file";
  }
  return NULL;
}

static const char *find_obstacle(char **arguments) {
  const char *options = environment_get("NODE_OPTIONS");
  g_auto(GStrv) words = options ? g_strsplit(options, " ", -1) : NULL;
  const char *obstacle = obstacle_among(arguments + 1);
  obstacle = obstacle ? obstacle : obstacle_among(words);
  return obstacle || !v8_bind() ? obstacle : "its Node is too old, or not one that loopscope knows";
}

__attribute__((constructor)) static void arrive(int count, char **arguments) {
  g_autofree char *channel_path = g_strdup(environment_get(CHANNEL_FOLLOW_VARIABLE));
  if (!channel_path)
    return;
  environment_restore();
  if (count < 1 || !process_join(channel_path))
    return;
  exec_follow(channel_path);
  if (!dlsym(RTLD_DEFAULT, "_ZN4node5StartEiPPc") || is_launcher(arguments[1]))
    return;
  const char *obstacle = find_obstacle(arguments);
  char **script = arguments + 1;
  while (*script && !maps_is_script_name(*script))
    script++;
  if (obstacle)
    recorder_tell_of_unwatched(
        obstacle, *script && g_file_test(*script, G_FILE_TEST_IS_REGULAR) ? *script : "");
  else
    environment_extend("NODE_OPTIONS", process.settings->preload_option);
}

/* One that a signal has ended could not say so itself. */
EXPORTED pid_t waitpid(pid_t wanted, int *status, int options) {
  pid_t pid = REAL(waitpid)(wanted, status, options);
  if (pid > 0 && status && process.is_active && !WIFSTOPPED(*status) && !WIFCONTINUED(*status))
    record(&(struct event){.type = EVENT_REAP,
                           .reap = {(uint32_t)pid,
                                    WIFEXITED(*status) ? (uint32_t)WEXITSTATUS(*status) : 0,
                                    WIFSIGNALED(*status) ? (uint32_t)WTERMSIG(*status) : 0}});
  return pid;
}
