#include "words/narration.h"

#include "source/lesson.h"
#include "words/explain.h"
#include "words/label.h"
#include "words/text.h"

enum { READING_MS_PER_CHARACTER = 45, SHORTEST_READING_MS = 1200 };

const char *narration_title(const struct loop *loop, const char *otherwise) {
  const struct source *source = loop->opening_source;
  if (!source)
    return *loop->script && (loop->start_flags & START_COMMAND) ? loop->script : otherwise;
  return lesson_of(source)->title ? lesson_of(source)->title : source->name;
}

const char *narration_caption(struct lens lens) {
  const struct source *source = lens.loop->main_source;
  enum moment_kind kind = lens_moment(lens)->kind;
  if (!source)
    return NULL;
  if (kind == MOMENT_START || kind == MOMENT_EXIT)
    return kind == MOMENT_START ? lesson_of(source)->introduction : lesson_of(source)->moral;
  if (kind == MOMENT_END && loop_kind(lens.loop, lens_moment(lens)->subject) == KIND_AWAIT)
    return NULL; /* the function has moved on from that line */
  /* A callback's caption is that of the line that scheduled it. */
  bool is_callback = kind == MOMENT_BEGIN || kind == MOMENT_END;
  uint32_t own = is_callback ? loop_origin_of(lens.loop, lens_moment(lens)->subject)->site : 0;
  const struct site *site = loop_site(lens.loop, is_callback ? own : label_site_of_moment(lens));
  return site->source ? lesson_caption(site->source, site->line) : NULL;
}

unsigned narration_reading_ms(struct lens lens) {
  g_autofree char *sentence = explain_moment(lens);
  enum moment_kind kind = lens_moment(lens)->kind;
  const char *caption = narration_caption(lens);
  /* Phases are described alike each time round, and a caption stays for several beats. */
  int length = text_width(sentence) / (kind == MOMENT_PHASE ? 3 : 1);
  if (caption)
    length += text_width(caption) / (kind == MOMENT_START || kind == MOMENT_EXIT ? 1 : 3);
  return (unsigned)MAX(length * READING_MS_PER_CHARACTER, SHORTEST_READING_MS);
}
