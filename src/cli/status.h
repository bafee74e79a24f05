/* How loopscope ends: its exit statuses, and its last words. */
#ifndef CLI_STATUS_H
#define CLI_STATUS_H

#include "session/session.h"

enum exit_status { STATUS_SHOWN, STATUS_FAILED, STATUS_USAGE, STATUS_CUT, STATUS_FOUND };

/* Writes "loopscope: …" to standard error, as text whatever it holds. Returns STATUS_FAILED. */
int complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

void complain_of_each(const GPtrArray *sentences);
/* Where standard output has only JSON: tells how the run ended, unless that was well. */
void complain_of_ending(const struct loop *loop);
/* Names the sources whose lines are a compiler's. */
void complain_of_generated(const struct session *session);

/* So that the shell sees the signal; but with no core, as loopscope has not crashed. */
void die_by_signal(int number);

int status_of_cut(enum cut_reason cut);
/* The status for a run that has ended, with a word on standard error if it was not whole. */
int status_of_run(const struct session *session, bool says_why);

#endif
