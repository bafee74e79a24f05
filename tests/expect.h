/* What tests expect of the driver's screens. */
#ifndef TESTS_EXPECT_H
#define TESTS_EXPECT_H

#include "driver.h"

#define NEEDS_NODE()                                                                               \
  if (!driver_has_node()) {                                                                        \
    g_test_skip("needs Node and its headers");                                                     \
    return;                                                                                        \
  }

/* Patterns are regular expressions. */
void check_screen(struct viewer *viewer, const char *pattern, bool is_expected);
/* Presses the keys, and expects the pattern on the screen. */
void expect(struct viewer *viewer, const char *keys, const char *pattern);
void press_until(struct viewer *viewer, const char *key, const char *words);
/* On the first cell of the words, where they first stand after `below`. */
void click_on(struct viewer *viewer, const char *below, const char *words);

#endif
