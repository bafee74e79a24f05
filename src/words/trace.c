#include "words/trace.h"

#include "source/syntax.h"
#include "words/calls.h"

struct label trace_function(const struct loop *loop, const struct cause *cause) {
  const char *function = loop_site_of_frame(loop, cause->frame)->function;
  if (*function)
    return label_format("%s", function);
  struct lens then = {.loop = loop, .at = cause->moment};
  uint32_t step = state_running(then);
  bool has_resumed = loop_kind(loop, step) == KIND_AWAIT &&
                     !loop_occurrence(loop, step)->was_claimed &&
                     loop_frame(loop, cause->frame)->depth == 1;
  return has_resumed ? trace_awaiter(loop, step) : calls_name(then, cause->frame, 0);
}

struct label trace_awaiter(const struct loop *loop, uint32_t id) {
  const struct site *site = loop_site(loop, loop_origin_of(loop, id)->site);
  if (*site->function || !site->source)
    return label_of_step(loop, id);
  return label_format("%s",
                      syntax_enclosing_function(site->source, site_offset(site), &(uint32_t){0})
                          ? "an async function"
                          : MODULE_BODY);
}

void trace_append(GString *text, const struct loop *loop, const GArray *stack, const char *indent,
                  uint32_t most) {
  const struct cause *causes = (const struct cause *)stack->data;
  uint32_t i = 0;
  for (uint32_t alike; i < stack->len && most-- > 0; i += alike) {
    uint32_t site = loop_frame(loop, causes[i].frame)->site;
    for (alike = 1; i + alike < stack->len && causes[i + alike].frame == causes[i].frame;)
      alike++;
    g_string_append_printf(text, "%s%s %s (%s)%s\n", indent, causes[i].crosses ? "from" : "in",
                           trace_function(loop, &causes[i]).text, label_of_place(loop, site).text,
                           alike > 1 ? ", repeatedly" : "");
  }
  if (i < stack->len)
    g_string_append_printf(text, "%s…\n", indent);
}
