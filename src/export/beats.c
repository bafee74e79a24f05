/* `print --beats`: what the viewer says at each beat, a line for each. */
#include "export/export.h"

#include "model/navigate.h"
#include "words/explain.h"
#include "words/narration.h"
#include "words/text.h"

bool beats_write_next(GString *out, struct beat_cursor *cursor, const struct loop *loop,
                      const struct export_options *options) {
  if (cursor->next > loop_last_moment(loop))
    return false;
  struct lens lens = {
      .loop = loop, .at = cursor->next, .internals = options->internals, .level = options->level};
  const char *caption = narration_caption(lens);
  g_autofree char *sentence = explain_moment_in_full(lens);
  g_autofree char *line =
      g_strjoin(" ", sentence, caption != cursor->caption ? caption : NULL, NULL);
  g_autofree char *printable = text_printable(line, -1);
  g_string_append_c(g_string_append(out, g_strdelimit(printable, "\n", ' ')), '\n');
  uint32_t next = navigate_forward(lens, STRIDE_BEAT);
  *cursor = (struct beat_cursor){next ? next : UINT32_MAX, caption};
  return true;
}
