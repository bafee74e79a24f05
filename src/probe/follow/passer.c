/* The whole of what is loaded into a shell, or any other program on the way to a Node. */
#include "probe/follow/environment.h"
#include "probe/follow/exec.h"
#include "probe/process/interpose.h"
#include "trace/channel.h"

__attribute__((constructor)) static void arrive(void) {
  const char *channel_path = environment_get(CHANNEL_FOLLOW_VARIABLE);
  if (!channel_path)
    return;
  exec_follow(channel_path);
  environment_restore();
}

EXPORTED int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                         const posix_spawnattr_t *attributes, char *const arguments[],
                         char *const environment[]) {
  return exec_spawn(REAL(posix_spawn), false, pid, path, actions, attributes, arguments,
                    environment);
}

EXPORTED int posix_spawnp(pid_t *pid, const char *name, const posix_spawn_file_actions_t *actions,
                          const posix_spawnattr_t *attributes, char *const arguments[],
                          char *const environment[]) {
  return exec_spawn(REAL(posix_spawnp), true, pid, name, actions, attributes, arguments,
                    environment);
}
