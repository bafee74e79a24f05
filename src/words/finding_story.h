/* A finding in words that can be acted on. The caller frees each text. */
#ifndef WORDS_FINDING_STORY_H
#define WORDS_FINDING_STORY_H

#include "model/causes.h"
#include "model/findings.h"
#include "words/label.h"

/* What happened, and what may be done about it. */
char *finding_story(const struct finding *finding);

/* `blocked  app.js:5`. */
struct label finding_story_heading(const struct finding *finding);

/* Its async stack, as struct cause, without a package's frame. */
GArray *finding_story_stack(const struct finding *finding);
/* Appends that, a frame on each line. */
void finding_story_append_stack(GString *text, const struct finding *finding, const char *indent,
                                uint32_t most);

/* Which promise was unhandled, and who dropped it. */
char *finding_story_unhandled(const struct loop *loop, const struct note *note);

#endif
