/* A folder of lessons, in the order in which they are meant to be taken. */
#ifndef SESSION_COURSE_H
#define SESSION_COURSE_H

#include "runtime/runtime.h"
#include "source/source.h"

#define DEMO_PREFIX "demo:"

/* One file of it. */
struct unit {
  char *name;    /* that of its file, without the ending */
  char *path;    /* absolute */
  char *target;  /* by which it is opened, and known among those that are finished */
  char *chapter; /* or NULL */
  const struct runtime *runtime;
  struct source *source; /* NULL until course_read */
};

struct course {
  char *name;          /* that of its folder; NULL for the built-in one */
  GPtrArray *units;    /* never empty */
  GPtrArray *mistakes; /* sentences about what had to be left out */
};

/* With no directory, the built-in one. */
struct course *course_load(const char *directory, GError **error);
/* The same, with each lesson's source. Nothing is run. */
struct course *course_read(const char *directory, GError **error);
void course_free(struct course *course);
typedef struct course course_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(course_t, course_free)

static inline const struct unit *course_unit(const struct course *course, int position) {
  return course->units->pdata[position];
}

/* The position of the lesson with that target, which may be NULL; or -1. */
int course_find(const struct course *course, const char *target);

/* It must have been read. One that is no lesson goes by the name of its file. */
const char *course_title_of(const struct unit *unit);

#endif
