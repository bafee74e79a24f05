/* How much of the loop is shown: what --view, or a lesson, chooses. */
#ifndef BASE_LEVEL_H
#define BASE_LEVEL_H

#include <glib.h>
#include <stdbool.h>

enum level { LEVEL_PHASES, LEVEL_BASIC, LEVEL_TASKS, LEVEL_COUNT };

#define LEVEL_NAMES "basic, tasks or phases"

static inline bool level_parse(const char *text, enum level *level) {
  static const char *const names[LEVEL_COUNT] = {"phases", "basic", "tasks"};
  for (enum level each = 0; each < LEVEL_COUNT; each++) {
    if (g_ascii_strcasecmp(text, names[each]) == 0) {
      *level = each;
      return true;
    }
  }
  return false;
}

#endif
