/* Names for callbacks and frames, short enough for a queue and distinct enough to tell apart. */
#ifndef WORDS_LABEL_H
#define WORDS_LABEL_H

#include "model/state.h"

#define MODULE_BODY "module body"

/* By value, so that several can stand in one printf. */
struct label {
  char text[200];
};

/* Cut to fit. */
struct label label_format(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* `log(3)`, `catch, line 5 #2`: as the callback is called once it runs. */
struct label label_of_step(const struct loop *loop, uint32_t id);

/* As it is known at the lens's moment: a server that waits is not yet its next listener. */
struct label label_at(struct lens lens, uint32_t id);

/* Where the callback was scheduled or, for a listener, entered; or 0. */
uint32_t label_site(const struct loop *loop, uint32_t id);
/* The site that the lens's moment is about, or 0. */
uint32_t label_site_of_moment(struct lens lens);
/* Its line in the file: that of label_site, or that on which a listener starts. 0 if it has none.
 */
uint32_t label_line(const struct loop *loop, uint32_t id);

/* `hash (server.js:4)`. */
struct label label_with_place(const struct loop *loop, uint32_t id);

/* `square(4)`. `scope` is that of a frame of the function, or 0. */
struct label label_of_call(const struct loop *loop, const char *function, uint32_t scope);

/* `server.js:4`; in a lesson `line 4`, as it is shown; "" for no site. */
struct label label_of_place(const struct loop *loop, uint32_t site);
/* The same, for label_line. */
struct label label_of_own_place(const struct loop *loop, uint32_t id);

/* `parse (yaml/index.js:40)`, for a sample that was taken in a package. */
struct label label_of_package(const struct sample *sample);

/* `timers queue` or `callback queue`, as the lens's view has it. */
struct label label_of_queue(struct lens lens, enum queue queue);

/* `asleep`, `turning`, or in the view of phases the present one. */
const char *label_of_loop_state(struct lens lens);

/* `readFile data.txt: ENOENT`, or "" if no result was seen. */
struct label label_of_result(const struct loop *loop, uint32_t id);

/* `timer`, `server`, `child process`… */
const char *label_of_resource(const struct loop *loop, uint32_t id);

/* The function that was called to schedule it, such as `catch`; or "". */
struct label label_of_scheduler(const struct loop *loop, uint32_t id);

/* A reaction whose promise went the other way, so that it only hands the outcome on. */
bool label_is_passed_over(const struct loop *loop, uint32_t id);

#endif
