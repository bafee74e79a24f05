/* The comments that make an ordinary program a lesson. Each is a line that starts with three
 * slashes; docs/teaching.md describes them. */
#ifndef SOURCE_LESSON_H
#define SOURCE_LESSON_H

#include "base/level.h"
#include "source/source.h"

#define LESSON_COMMENT "///"

struct lesson {
  char *title; /* NULL if the file is no lesson; then its comments are left alone */
  char *introduction, *moral;
  GHashTable *captions; /* line → text */
  GArray *shown_lines;  /* all the lines but those comments */
  bool has_level;
  enum level level;
  GPtrArray *mistakes; /* a sentence for each comment that was not understood, and is left out */
};

/* Quicker than lesson_of. */
bool lesson_is(const struct source *source);

/* The number under which the line is shown: a lesson's are counted without its comments. */
uint32_t lesson_line_number(const struct source *source, uint32_t line);

/* It is read on first use, and lives as long as the source. */
const struct lesson *lesson_of(const struct source *source);

/* The caption of that line of the file, or NULL. */
const char *lesson_caption(const struct source *source, uint32_t line);
/* An empty one is none. */
void lesson_set_caption(const struct source *source, uint32_t line, const char *caption);

/* The one that it asks for, if it does. `source` may be NULL. */
enum level lesson_level(const struct source *source, enum level otherwise);

#endif
