#include "probe/loop/recorder.h"

#include "probe/loop/watch.h"
#include "probe/process/clock.h"
#include "probe/process/sender.h"
#include "probe/process/tuples.h"
#include "trace/codec.h"

#include <glib.h>
#include <string.h>

struct recorder {
  uint32_t loop;
  int64_t last_event_us; /* under the channel's lock */
  uint32_t file_count, site_count, occurrence_count;
  GHashTable *frames, *origins; /* tuple → number */
  GStringChunk *names;          /* so that the addresses in a tuple compare */
  uint32_t running;
  bool running_is_users;
};

/* Returns true if the definition is new. */
static bool number(GHashTable *known, const struct tuple *definition, uint32_t *id) {
  *id = GPOINTER_TO_UINT(g_hash_table_lookup(known, definition));
  if (*id != 0)
    return false;
  *id = g_hash_table_size(known) + 1;
  tuples_insert(known, definition, GUINT_TO_POINTER(*id));
  return true;
}

static void send_locked(struct recorder *recorder, struct event *event) {
  int64_t now_us = clock_now() / NS_PER_US;
  event->loop = recorder->loop;
  event->elapsed_us = (uint64_t)MAX(now_us - recorder->last_event_us, 0);
  recorder->last_event_us += (int64_t)event->elapsed_us;
  event->text_length = MIN(event->text_length, EVENT_MAX_TEXT);
  uint8_t head[CODEC_MAX_HEAD];
  sender_write(process.channel, head, codec_encode_head(event, head), event->text,
               event->text_length);
}

static void send_start(struct recorder *recorder, struct event *start, const char *version,
                       const char *script) {
  struct channel *channel = process.channel;
  g_autoptr(GString) text = g_string_append(g_string_append_c(g_string_new(version), '\0'), script);
  start->type = EVENT_START;
  start->start.pid = (uint32_t)getpid();
  start->text = text->str;
  start->text_length = text->len;
  sender_lock(channel);
  recorder->loop = channel->loop_count++;
  if (recorder->loop == FIRST_LOOP)
    channel->started_us = clock_now() / NS_PER_US;
  recorder->last_event_us = channel->started_us;
  send_locked(recorder, start);
  sender_unlock(channel);
}

void recorder_start(struct event start, const char *version, const char *script) {
  struct recorder *recorder = watch->recorder = g_new(struct recorder, 1);
  *recorder = (struct recorder){
      .frames = tuples_new(), .origins = tuples_new(), .names = g_string_chunk_new(1024)};
  send_start(recorder, &start, version, script);
}

void recorder_tell_of_unwatched(const char *reason, const char *script) {
  send_start(&(struct recorder){0}, &(struct event){.start.flags = START_UNWATCHED}, reason,
             script);
}

void record_for(const struct watch *owner, struct event *event) {
  sender_lock(process.channel);
  send_locked(owner->recorder, event);
  sender_unlock(process.channel);
}

void record(struct event *event) {
  record_for(watch_or_first(), event);
}

bool recorder_has_users_code(void) {
  return watch->recorder->file_count > 0;
}

/* Sends `first`, a NUL and `rest` as the event's text. */
static void record_with_pair(struct event *event, const char *first, const char *rest,
                             size_t rest_length) {
  g_autoptr(GString) text = g_string_new_len(first, (gssize)strlen(first) + 1);
  g_string_append_len(text, rest, (gssize)MIN(rest_length, EVENT_MAX_TEXT));
  event->text = text->str;
  event->text_length = text->len;
  record(event);
}

uint32_t record_file(const char *path, const char *text, size_t length, enum generated generated,
                     bool is_of_main) {
  record_with_pair(&(struct event){.type = EVENT_FILE,
                                   .file = {.generated = generated, .is_of_main = is_of_main}},
                   path, text, length);
  return ++watch->recorder->file_count;
}

uint32_t record_file_from_disk(const char *path) {
  g_autofree char *text = NULL;
  gsize length = 0;
  bool is_read = g_path_is_absolute(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
                 g_file_get_contents(path, &text, &length, NULL);
  return record_file(path, is_read ? text : "", length, GENERATED_NOT, false);
}

uint32_t record_site(uint32_t file, uint32_t line, uint32_t column, const char *function) {
  record(&(struct event){.type = EVENT_SITE,
                         .site = {.file = file, .line = line, .column = column},
                         .text = function,
                         .text_length = strlen(function)});
  return ++watch->recorder->site_count;
}

uint32_t record_frame(uint32_t caller, uint32_t site, bool is_call) {
  uint32_t id;
  if (number(watch->recorder->frames, TUPLE(caller, site, is_call), &id))
    record(&(struct event){.type = EVENT_FRAME,
                           .frame = {.caller = caller, .site = site, .is_call = is_call}});
  return id;
}

static uintptr_t intern(const char *name) {
  return *name ? (uintptr_t)g_string_chunk_insert_const(watch->recorder->names, name) : 0;
}

uint32_t record_origin(enum kind kind, uint32_t site, uint32_t body, const char *name,
                       const char *type) {
  uint32_t id;
  if (number(watch->recorder->origins, TUPLE(kind, site, body, intern(name), intern(type)), &id)) {
    struct event event = {.type = EVENT_ORIGIN,
                          .origin = {.kind = kind, .site = site, .body = body}};
    record_with_pair(&event, name, type, strlen(type));
  }
  return id;
}

uint32_t record_schedule(struct schedule schedule) {
  record(&(struct event){.type = EVENT_SCHEDULE,
                         .schedule = {.origin = schedule.origin,
                                      .flags = schedule.flags,
                                      .frame = schedule.frame,
                                      .previous = schedule.previous,
                                      .delay_ms = schedule.delay_ms,
                                      .age_us = schedule.age_us,
                                      .awaited = schedule.awaited,
                                      .promise = schedule.promise,
                                      .maker = schedule.maker}});
  return ++watch->recorder->occurrence_count;
}

void record_ready(uint32_t id, enum queue queue, uint32_t flags) {
  record(&(struct event){.type = EVENT_READY, .ready = {.id = id, .queue = queue, .flags = flags}});
}

void record_drop(uint32_t id, enum drop_reason reason, uint32_t frame) {
  record(&(struct event){.type = EVENT_DROP, .drop = {.id = id, .reason = reason, .frame = frame}});
}

void record_note(enum note_kind kind, uint32_t id, uint32_t site, const char *text) {
  record(&(struct event){.type = EVENT_NOTE,
                         .note = {.kind = kind, .id = id, .site = site},
                         .text = text,
                         .text_length = strlen(text)});
}

void record_result(uint32_t id, const char *operation, const char *subject, int status) {
  char outcome[32] = "ok";
  if (status < 0)
    uv_err_name_r(status, outcome, sizeof outcome);
  g_autoptr(GString) rest = g_string_new(subject);
  g_string_append(g_string_append_c(rest, '\0'), outcome);
  struct event event = {.type = EVENT_NOTE, .note = {.kind = NOTE_RESULT, .id = id}};
  record_with_pair(&event, operation, rest->str, rest->len);
}

void record_name(uint32_t id, uint32_t flags, const GString *parts) {
  record(&(struct event){
      .type = EVENT_NAME, .name = {id, flags}, .text = parts->str, .text_length = parts->len});
}

void record_sample(uint32_t frame, uint32_t flags, const char *function, const char *path,
                   uint32_t line) {
  record_with_pair(&(struct event){.type = EVENT_SAMPLE, .sample = {frame, flags, line}}, function,
                   path, strlen(path));
}

void record_line(uint32_t frame, uint32_t flags) {
  record(&(struct event){.type = EVENT_LINE, .line = {.frame = frame, .flags = flags}});
}

void record_begin(uint32_t id, enum queue queue, bool is_users) {
  record(&(struct event){.type = EVENT_BEGIN, .begin = {.id = id, .queue = queue}});
  watch->recorder->running = id;
  watch->recorder->running_is_users = is_users;
}

void record_claim(uint32_t site, enum entry entry) {
  record(&(struct event){.type = EVENT_CLAIM, .claim = {.site = site, .entry = entry}});
  watch->recorder->running_is_users = true;
}

void record_end(enum end_reason reason) {
  record(&(struct event){.type = EVENT_END, .end = {.reason = reason}});
  watch->recorder->running = 0;
  watch->recorder->running_is_users = false;
}

uint32_t recorder_running(void) {
  return watch->recorder->running;
}

bool recorder_running_is_users(void) {
  return watch->recorder->running_is_users;
}
