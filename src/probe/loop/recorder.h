/* Writes a loop's events, numbers what they define, and knows which step is running. */
#ifndef PROBE_LOOP_RECORDER_H
#define PROBE_LOOP_RECORDER_H

#include "trace/event.h"

#include <glib.h>

struct watch;

/* Gives the loop its number, and sends this `start` for it. */
void recorder_start(struct event start, const char *version, const char *script);
/* For a process or a thread that has no watch. */
void recorder_tell_of_unwatched(const char *reason, const char *script);

/* Stamps the event with the program's clock and sends it. Safe on any thread; the rest is not. */
void record(struct event *event);
void record_for(const struct watch *owner, struct event *event);

uint32_t record_file(const char *path, const char *text, size_t length, enum generated generated,
                     bool is_of_main);
/* With no text if it cannot be read. */
uint32_t record_file_from_disk(const char *path);
uint32_t record_site(uint32_t file, uint32_t line, uint32_t column, const char *function);

/* These two send a definition only the first time that they see it. */
uint32_t record_frame(uint32_t caller, uint32_t site, bool is_call);
uint32_t record_origin(enum kind kind, uint32_t site, uint32_t body, const char *name,
                       const char *type);

/* A callback about to be scheduled; see EVENT_SCHEDULE. */
struct schedule {
  uint32_t origin, flags, frame, previous, delay_ms, age_us, awaited, promise, maker;
};

/* Returns the new occurrence. */
uint32_t record_schedule(struct schedule schedule);
void record_ready(uint32_t id, enum queue queue, uint32_t flags);
void record_drop(uint32_t id, enum drop_reason reason, uint32_t frame);
void record_line(uint32_t frame, uint32_t flags);
void record_note(enum note_kind kind, uint32_t id, uint32_t site, const char *text);
void record_result(uint32_t id, const char *operation, const char *subject, int status);
void record_name(uint32_t id, uint32_t flags, const GString *parts);
/* The last three are of a package's function that is running above the frame. */
void record_sample(uint32_t frame, uint32_t flags, const char *function, const char *path,
                   uint32_t line);

/* Runtimes reach these three through running.h. */
void record_begin(uint32_t id, enum queue queue, bool is_users);
void record_claim(uint32_t site, enum entry entry);
void record_end(enum end_reason reason);

/* Whether any file of the user's has been seen. */
bool recorder_has_users_code(void);

/* 0 between steps. */
uint32_t recorder_running(void);
bool recorder_running_is_users(void);

#endif
