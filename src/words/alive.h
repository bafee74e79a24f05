/* What keeps the process alive. The caller frees each text. */
#ifndef WORDS_ALIVE_H
#define WORDS_ALIVE_H

#include "words/label.h"

/* `interval ping, due at 2 s`, `GET /users/7, a request sent to 127.0.0.1:80`. */
char *alive_describe(struct lens lens, uint32_t id);

/* The user's listeners for signals, and callbacks of `close`, that wait: as occurrences. */
GArray *alive_passive_waiters(struct lens lens);

/* Each holder with the stack that made it; and apart from them, what only waits. */
char *alive_answer(struct lens lens);

#endif
