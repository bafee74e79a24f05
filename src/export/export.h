/* The formats in which a run leaves loopscope. Each is a file of its own. */
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include "export/steps.h"
#include "model/state.h"
#include "view/view.h"

struct export_options {
  bool internals, queues, values, blank;
  enum level level;
  uint32_t most_listed; /* of a queue; 0 for the format's own limit */
  int width, height;
  const char *key_bar;
  const char *page_template, *page_player; /* the texts of page.html and page.js */
  double speed;
  uint32_t first_step, last_step; /* from 1 */
  /* Optional; told how far the work has come, from 0 to 1. */
  void (*progress)(double fraction);
};

struct exported_variable {
  const char *name, *value;
  bool is_used; /* by the callback */
};

/* What the step's own callback saw at its last line step; NULL if that is not known. */
GArray *export_variables(const struct exported_step *step);
/* The promises that settled in it, in order, as uint32_t. */
GArray *export_settled(const struct exported_step *step);

/* The labels of what is ready or waiting in these queues, and then how many more there are. */
GPtrArray *export_labels(struct lens lens, unsigned queues, bool waiting, uint32_t limit);

void text_write_step(GString *out, const struct exported_step *step,
                     const struct export_options *options);
void text_write_end(GString *out, struct step_cursor *cursor);
void json_write_step(GString *out, const struct exported_step *step,
                     const struct export_options *options);

/* What is said at the lens's moment, on one line: with its caption, unless that is `*caption`, the
 * last one said. The caller frees it. */
char *beats_line(struct lens lens, const char **caption);

struct beat_cursor {
  uint32_t next; /* moment */
  const char *caption;
};

/* Appends the next beat's line. False if there is none. */
bool beats_write_next(GString *out, struct beat_cursor *cursor, const struct loop *loop,
                      const struct export_options *options);

/* A whole file. */
struct document {
  GString *text;
  GPtrArray *sources; /* those of which it holds some text, each once */
};

/* `source` may be NULL. */
void document_add_source(struct document *document, const struct source *source);
/* Adds the main source, and those that the labels of the callbacks are taken from. */
void document_add_callbacks_sources(struct document *document, const struct loop *loop,
                                    bool internals);

/* Adds those that a sentence may take a promise's name from. */
void document_add_promises_sources(struct document *document, const struct loop *loop);

void cast_write(struct document *cast, const struct loop *loop,
                const struct export_options *options);
void handout_write(struct document *handout, const struct loop *loop,
                   const struct export_options *options);
void page_write(struct document *page, const struct loop *loop,
                const struct export_options *options);

bool page_recognizes(const char *bytes, size_t length);
bool cast_recognizes(const char *bytes, size_t length);
bool handout_recognizes(const char *bytes, size_t length);

#endif
