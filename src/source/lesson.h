/* The comments that make an ordinary program a lesson. Each is a line that starts with three
 * slashes; docs/teaching.md describes them. */
#ifndef SOURCE_LESSON_H
#define SOURCE_LESSON_H

#include "source/source.h"

struct lesson {
  char *title; /* NULL if the file is no lesson; then its comments are left alone */
  char *introduction, *moral;
  GHashTable *captions; /* line → text */
  GArray *shown_lines;  /* all the lines but those comments */
};

/* Quicker than lesson_of. */
bool lesson_is(const struct source *source);

/* The number under which the line is shown: a lesson's are counted without its comments. */
uint32_t lesson_line_number(const struct source *source, uint32_t line);

/* It is read on first use, and lives as long as the source. */
const struct lesson *lesson_of(const struct source *source);

#endif
