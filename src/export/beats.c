/* `print --beats`: what the viewer says at each beat, a line for each. */
#include "export/export.h"

#include "model/navigate.h"
#include "words/explain.h"
#include "words/narration.h"
#include "words/text.h"

char *beats_line(struct lens lens, const char **caption) {
  const char *said = *caption;
  *caption = narration_caption(lens);
  g_autofree char *sentence = explain_moment_in_full(lens);
  g_autofree char *line = g_strjoin(" ", sentence, *caption != said ? *caption : NULL, NULL);
  return text_on_one_line(line);
}

bool beats_write_next(GString *out, struct beat_cursor *cursor, const struct loop *loop,
                      const struct export_options *options) {
  if (cursor->next > loop_last_moment(loop))
    return false;
  struct lens lens = {
      .loop = loop, .at = cursor->next, .internals = options->internals, .level = options->level};
  g_autofree char *line = beats_line(lens, &cursor->caption);
  g_string_append_c(g_string_append(out, line), '\n');
  uint32_t next = navigate_forward(lens, STRIDE_BEAT);
  cursor->next = next ? next : UINT32_MAX;
  return true;
}
