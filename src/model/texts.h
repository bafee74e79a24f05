/* The names and the sources that a run's events carry, each kept once for all its loops. */
#ifndef MODEL_TEXTS_H
#define MODEL_TEXTS_H

#include "source/source.h"
#include "trace/event.h"

struct texts {
  GStringChunk *names;
  GPtrArray *sources;
  GHashTable *latest_by_path;
};

void texts_init(struct texts *texts);
void texts_clear(struct texts *texts);

/* What is left of an event's text, whose parts have a NUL between them. */
struct parts {
  const char *next;
  size_t length;
};

struct parts texts_parts_of(const struct event *event);
/* As valid UTF-8; "" if none is left. */
const char *texts_take_part(struct texts *texts, struct parts *parts);

const struct source *texts_take_source(struct texts *texts, const struct event *file);

#endif
