#include "probe/recorder.h"

#include "probe/clock.h"
#include "probe/phases.h"
#include "trace/codec.h"

#include <glib.h>
#include <string.h>

/* The identity of a frame or an origin. Names are interned, so that addresses compare. */
struct definition {
  uintptr_t parts[5];
};

struct definitions {
  GHashTable *numbers;
  uint32_t count;
};

static struct channel *channel;
static GMutex channel_lock;
static int64_t last_event_us;
static uint32_t file_count, site_count, occurrence_count;
static struct definitions frames, origins;
static GStringChunk *names;
static uint32_t running;
static bool running_is_users;

static guint hash_definition(gconstpointer key) {
  const struct definition *definition = key;
  uint64_t hash = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(definition->parts); i++)
    hash = hash * 1000003 + definition->parts[i];
  return (guint)(hash ^ hash >> 32);
}

static gboolean same_definition(gconstpointer a, gconstpointer b) {
  return memcmp(a, b, sizeof(struct definition)) == 0;
}

/* Returns true if the definition is new. */
static bool number(struct definitions *known, const struct definition *definition, uint32_t *id) {
  *id = GPOINTER_TO_UINT(g_hash_table_lookup(known->numbers, definition));
  if (*id != 0)
    return false;
  *id = ++known->count;
  g_hash_table_insert(known->numbers, g_memdup2(definition, sizeof *definition),
                      GUINT_TO_POINTER(*id));
  return true;
}

void recorder_start(struct channel *opened) {
  channel = opened;
  frames.numbers = g_hash_table_new(hash_definition, same_definition);
  origins.numbers = g_hash_table_new(hash_definition, same_definition);
  names = g_string_chunk_new(1024);
  last_event_us = clock_now() / NS_PER_US;
}

void record(struct event *event) {
  event->text_length = MIN(event->text_length, EVENT_MAX_TEXT);
  g_mutex_lock(&channel_lock);
  int64_t now_us = clock_now() / NS_PER_US;
  event->elapsed_us = (uint64_t)MAX(now_us - last_event_us, 0);
  last_event_us += (int64_t)event->elapsed_us;
  uint8_t head[CODEC_MAX_HEAD];
  channel_write(channel, head, codec_encode_head(event, head));
  if (event->text_length > 0)
    channel_write(channel, event->text, event->text_length);
  g_mutex_unlock(&channel_lock);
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

uint32_t record_file(const char *path, const char *text, size_t length) {
  record_with_pair(&(struct event){.type = EVENT_FILE}, path, text, length);
  return ++file_count;
}

uint32_t record_file_from_disk(const char *path) {
  g_autofree char *text = NULL;
  gsize length = 0;
  bool is_read = g_path_is_absolute(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
                 g_file_get_contents(path, &text, &length, NULL);
  return record_file(path, is_read ? text : "", length);
}

uint32_t record_site(uint32_t file, uint32_t line, uint32_t column, const char *function) {
  record(&(struct event){.type = EVENT_SITE,
                         .site = {.file = file, .line = line, .column = column},
                         .text = function,
                         .text_length = strlen(function)});
  return ++site_count;
}

uint32_t record_frame(uint32_t caller, uint32_t site, bool is_call) {
  uint32_t id;
  if (number(&frames, &(struct definition){{caller, site, is_call}}, &id))
    record(&(struct event){.type = EVENT_FRAME,
                           .frame = {.caller = caller, .site = site, .is_call = is_call}});
  return id;
}

static uintptr_t intern(const char *name) {
  return *name ? (uintptr_t)g_string_chunk_insert_const(names, name) : 0;
}

uint32_t record_origin(enum kind kind, uint32_t site, uint32_t body, const char *name,
                       const char *type) {
  uint32_t id;
  if (number(&origins, &(struct definition){{kind, site, body, intern(name), intern(type)}}, &id)) {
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
                                      .age_us = schedule.age_us}});
  return ++occurrence_count;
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

/* A timer is held back only until some other callback of the loop has had its turn. */
static void note_users_step(void) {
  running_is_users = true;
  if (clock_is_restrained() && phases_current() >= PHASE_POLL)
    clock_release();
}

void record_begin(uint32_t id, enum queue queue, bool is_users) {
  record(&(struct event){.type = EVENT_BEGIN, .begin = {.id = id, .queue = queue}});
  running = id;
  running_is_users = false;
  if (is_users)
    note_users_step();
}

void record_claim(uint32_t site, enum entry entry) {
  if (running == 0 || running_is_users)
    return;
  record(&(struct event){.type = EVENT_CLAIM, .claim = {.site = site, .entry = entry}});
  note_users_step();
}

void record_line(uint32_t frame) {
  record(&(struct event){.type = EVENT_LINE, .line = {.frame = frame}});
}

void record_end(enum end_reason reason) {
  if (running == 0)
    return;
  record(&(struct event){.type = EVENT_END, .end = {.reason = reason}});
  running = 0;
  running_is_users = false;
  phases_place_markers();
}

uint32_t recorder_running(void) {
  return running;
}

bool recorder_running_is_users(void) {
  return running_is_users;
}
