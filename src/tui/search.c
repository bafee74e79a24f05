#include "tui/search.h"

#include "source/sorted.h"
#include "view/label.h"

#include <string.h>

static uint32_t search_output(struct lens lens, const char *text) {
  const GByteArray *output = lens.loop->output;
  uint32_t start = state_output_length(lens);
  const guint8 *found = memmem(output->data + start, output->len - start, text, strlen(text));
  if (!found)
    return 0;
  uint32_t last_byte = (uint32_t)((size_t)(found - output->data) + strlen(text) - 1);
  return loop_chunk(lens.loop,
                    count_up_to(lens.loop->chunks, offsetof(struct chunk, end), last_byte))
      ->moment;
}

static uint32_t search_after(struct lens lens, const char *text) {
  uint32_t printed = search_output(lens, text);
  const GArray *steps = state_steps(lens);
  uint32_t end = printed ? state_steps_begun(lens_at(lens, printed)) : steps->len;
  for (uint32_t i = state_steps_begun(lens); i < end; i++) {
    uint32_t id = state_step_id(steps, i);
    uint32_t ended = loop_occurrence(lens.loop, id)->ended;
    if (ended && strstr(label_of_step(lens.loop, id).text, text))
      return ended;
  }
  return printed;
}

uint32_t search_from(struct lens lens, const char *text) {
  uint32_t found = search_after(lens, text);
  return found || lens.at == 0 ? found : search_after(lens_at(lens, 0), text);
}
