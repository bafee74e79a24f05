/* Names a promise as a person would: by its variable, or by the call that gave it. */
#ifndef WORDS_PROMISE_NAMES_H
#define WORDS_PROMISE_NAMES_H

#include "words/label.h"

struct promise_name {
  const char *text; /* `sleep(10)`; it lives as long as the loop */
  uint32_t site;    /* at which that stands */
};

struct promise_name promise_name(const struct loop *loop, uint32_t promise);

/* `sleep(10) #2` for the second of that name; "its promise" for one that is not shown, or for 0. */
struct label promise_label(const struct loop *loop, uint32_t promise);

/* `fulfilled with 70`, or only `fulfilled` without values. */
struct label promise_outcome(const struct loop *loop, uint32_t promise);

#endif
