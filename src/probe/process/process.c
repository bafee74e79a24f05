#include "probe/process/process.h"

#include "probe/follow/environment.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

struct process process;

bool process_connect(void) {
  const char *descriptor = getenv(CHANNEL_VARIABLE);
  if (!descriptor)
    return false;
  int fd = (int)strtol(descriptor, NULL, 10);
  struct channel *channel = channel_map(fd, false);
  if (channel)
    close(fd);
  environment_restore();
  if (!channel || atomic_exchange(&channel->has_writer, true))
    return false;
  process.channel = channel;
  process.settings = &channel->settings;
  return process.is_target = true;
}

bool process_join(const char *channel_path) {
  struct stat file;
  /* Once loopscope has gone, the path may be another process's. */
  bool is_channel = stat(channel_path, &file) == 0 && file.st_size == sizeof(struct channel);
  int fd = is_channel ? open(channel_path, O_RDWR | O_CLOEXEC) : -1;
  if (fd < 0)
    return false;
  process.channel = channel_map(fd, false);
  close(fd);
  process.settings = process.channel ? &process.channel->settings : NULL;
  return process.channel && !process.channel->is_closed;
}

bool process_swallows_output(void) {
  return process.is_target ? process.settings->swallow_output : !process.channel->takes_no_output;
}

bool process_has_probe_preloaded(void) {
  void *program = dlopen(NULL, RTLD_LAZY);
  Dl_info ours;
  Dl_info in_use;
  return dladdr(process_has_probe_preloaded, &ours) &&
         dladdr(dlsym(program, "epoll_pwait"), &in_use) && ours.dli_fbase == in_use.dli_fbase;
}

void process_refuse(const char *reason) {
  if (process.is_target)
    g_strlcpy(process.channel->refusal, reason, sizeof process.channel->refusal);
  else
    dprintf(STDERR_FILENO, "loopscope: cannot probe this process: %s\n", reason);
  _exit(EXIT_FAILURE);
}
