#include "probe/process/hold.h"

#include "probe/process/children.h"
#include "probe/process/clock.h"
#include "probe/process/process.h"

#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOOK_INTERVAL_NS = 20 * NS_PER_MS };

/* Any thread's, whether or not libuv knows of it. */
static bool has_socket(void) {
  g_autoptr(GDir) descriptors = g_dir_open("/proc/self/fd", 0, NULL);
  for (const char *name; descriptors && (name = g_dir_read_name(descriptors)) != NULL;) {
    int fd = (int)strtol(name, NULL, 10);
    struct stat file;
    if (fd > STDERR_FILENO && fstat(fd, &file) == 0 && S_ISSOCK(file.st_mode))
      return true;
  }
  return !descriptors; /* it has used up its descriptors */
}

void hold_if_wanted(void) {
  if (!process.channel->wants_hold)
    return;
  int64_t start = clock_real(CLOCK_MONOTONIC);
  if (start < process.next_look_for_peers)
    return;
  if (children_exist() || has_socket()) {
    process.next_look_for_peers = start + LOOK_INTERVAL_NS;
    return;
  }
  channel_hold(process.channel);
  clock_excuse(clock_real(CLOCK_MONOTONIC) - start);
}
