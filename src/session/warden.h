/* A process that does two things that loopscope cannot do for itself: it ends the program's family
 * if loopscope is killed, and tells a signal that was sent to the process group from one that was
 * sent to loopscope alone. */
#ifndef SESSION_WARDEN_H
#define SESSION_WARDEN_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct warden {
  uint64_t mark; /* of the family; see warden/family.h */
  int socket;
  GPid pid;
};

/* Unless it `shares_group`, it also outlives a signal to loopscope's whole group. */
bool warden_start(struct warden *warden, bool shares_group, GError **error);
void warden_dismiss(struct warden *warden);

/* Whether it has had this signal since it was last asked. It is safe in a signal handler. */
bool warden_has_had(const struct warden *warden, int signal);

#endif
