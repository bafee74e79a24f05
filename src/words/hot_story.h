/* Words for a long step, and for where its time went. */
#ifndef WORDS_HOT_STORY_H
#define WORDS_HOT_STORY_H

#include "model/hot.h"
#include "words/label.h"

/* label_with_place; but one that runs only a package's code is called that. */
struct label hot_story_step(const struct loop *loop, uint32_t id);

/* A sentence, or NULL if it is not known. The caller frees these two. */
char *hot_story_where(const struct loop *loop, struct hot_spot spot);
char *hot_story_sample(struct lens lens);

#endif
