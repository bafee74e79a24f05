/* Names and sentences for the calls on the stack. The caller frees each sentence. */
#ifndef WORDS_CALLS_H
#define WORDS_CALLS_H

#include "words/label.h"

/* `square(4)`. `scope` is the frame's, or 0. */
struct label calls_name(struct lens lens, uint32_t frame, uint32_t scope);
/* That of the function on top of the stack, or else the running step. */
struct label calls_name_top(struct lens lens);

/* `is suspended at await`, `has returned 5`… */
struct label calls_tell_departure(const struct loop *loop, const struct departure *departure);

char *calls_explain_line(struct lens lens);
char *calls_explain_leave(struct lens lens);

/* What is remarkable in the variables with which a callback starts or resumes; or NULL. The lens is
 * at its first line step. */
char *calls_explain_variables(struct lens lens);

#endif
