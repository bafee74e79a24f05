/* Under `record`, loopscope stands where the program would: signals that are sent to it are passed
 * on, unless the program has had them too, and when the program stops, so does loopscope. */
#ifndef SESSION_FORWARD_H
#define SESSION_FORWARD_H

#include "session/warden.h"

#include <sys/types.h>

/* For one program at a time, which libuv has started. End it before closing libuv's handle. */
void forward_start(pid_t program, const struct warden *warden);
void forward_end(void);

#endif
