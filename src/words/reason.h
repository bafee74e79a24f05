/* Why a step ran when it did, and what an error means. The caller frees each text. */
#ifndef WORDS_REASON_H
#define WORDS_REASON_H

#include "model/state.h"

/* The rule that gave this step its turn, as a sentence. */
char *reason_for_step(struct lens lens, uint32_t id);

/* NULL unless timing alone put the step ahead of another. */
char *reason_for_race(struct lens lens, uint32_t id);

/* NULL unless it is a timer, or a callback of the poll phase, that ran noticeably late. */
char *reason_for_lateness(const struct loop *loop, uint32_t id);

/* The error, its place and, where it is a common slip, its cause. */
char *reason_for_error(const struct loop *loop, const struct note *error);

/* Whether the error is a syntax error in a source with pasted typography. */
bool reason_is_typography(const struct loop *loop, const struct note *error);

/* Whether it is for want of one of a browser's globals that jsdom would have given. */
bool reason_wants_dom(const struct loop *loop, const struct note *error);

/* The error that ended the process, which no step of the loop has followed; or NULL. */
const struct note *reason_fatal_error(const struct loop *loop);

#endif
