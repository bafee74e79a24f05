/* Sets a run beside the one before its source was edited. */
#ifndef WORDS_COMPARISON_H
#define WORDS_COMPARISON_H

#include "model/state.h"
#include "source/revision.h"

struct comparison;

/* It keeps what it needs of the earlier run, as far as that has come. */
struct comparison *comparison_new(const struct loop *earlier);
void comparison_free(struct comparison *comparison);

struct difference {
  uint32_t moment; /* at which it can be seen; 0 if there is none, or none yet */
  char *sentence;  /* the caller frees it */
};

/* The first step at which the two differ. */
struct difference comparison_first_difference(const struct comparison *comparison,
                                              const struct revision *revision, struct lens lens);

/* Both outputs side by side, with a bar before each line that the other lacks. The caller frees it.
 */
char *comparison_outputs(const struct comparison *comparison, const struct loop *loop, int width);

#endif
