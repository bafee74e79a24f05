#include "probe/process/process.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

struct process process;

static void restore_environment(void) {
  g_auto(GStrv) names = g_listenv();
  for (char **twin = names; *twin; twin++) {
    if (!g_str_has_prefix(*twin, CHANNEL_SAVED_PREFIX))
      continue;
    const char *name = *twin + strlen(CHANNEL_SAVED_PREFIX);
    const char *saved = getenv(*twin);
    if (saved && *saved)
      setenv(name, saved + 1, true);
    else
      unsetenv(name);
    unsetenv(*twin);
  }
}

bool process_connect(void) {
  const char *descriptor = getenv(CHANNEL_VARIABLE);
  if (!descriptor)
    return false;
  int fd = (int)strtol(descriptor, NULL, 10);
  struct channel *channel = channel_map(fd, false);
  if (channel)
    close(fd);
  restore_environment();
  if (!channel || atomic_exchange(&channel->has_writer, true))
    return false;
  process.channel = channel;
  process.settings = &channel->settings;
  return true;
}

bool process_has_probe_preloaded(void) {
  void *program = dlopen(NULL, RTLD_LAZY);
  Dl_info ours;
  Dl_info in_use;
  return dladdr(process_has_probe_preloaded, &ours) &&
         dladdr(dlsym(program, "epoll_pwait"), &in_use) && ours.dli_fbase == in_use.dli_fbase;
}

void process_refuse(const char *reason) {
  g_strlcpy(process.channel->refusal, reason, sizeof process.channel->refusal);
  _exit(EXIT_FAILURE);
}
