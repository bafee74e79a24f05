#include "export/report.h"

#include "export/json.h"
#include "words/ending.h"
#include "words/finding_story.h"
#include "words/text.h"
#include "words/trace.h"

enum { MOST_FRAMES = 12 };

void report_write_text(GString *out, const struct loop *loop, const GArray *findings) {
  g_autoptr(GString) text = g_string_new(findings->len ? NULL : "No findings.\n");
  for (uint32_t i = 0; i < findings->len; i++) {
    const struct finding *finding = &g_array_index(findings, struct finding, i);
    g_autofree char *story = finding_story(finding);
    g_autofree char *line = text_on_one_line(story);
    g_string_append_printf(text, "%s\n  %s\n", finding_story_heading(finding).text, line);
    finding_story_append_stack(text, finding, "    ", MOST_FRAMES);
    g_string_append_c(text, '\n');
  }
  g_autofree char *ending = ending_of_run(loop);
  g_string_append_printf(text, "%s\n", ending);
  g_autofree char *printable = text_printable(text->str, (gssize)text->len);
  g_string_append(out, printable);
}

static json_t *frame_at(const char *function, const char *path, uint32_t line) {
  return json_pack("{ss ss si}", "function", function, "file", path, "line", line);
}

static json_t *stack_of(const struct finding *finding) {
  const struct loop *loop = finding->loop;
  json_t *frames = json_array();
  const struct sample *sample = &finding->spot.sample;
  if (sample->path)
    json_array_append_new(frames, frame_at(sample->function, sample->path, sample->line));
  g_autoptr(GArray) stack = finding_story_stack(finding);
  for (uint32_t i = 0; i < stack->len; i++) {
    const struct cause *cause = &g_array_index(stack, struct cause, i);
    const struct site *site = loop_site_of_frame(loop, cause->frame);
    json_array_append_new(
        frames, frame_at(trace_function(loop, cause).text, site->source->path, site->line));
  }
  return frames;
}

void report_write_json(GString *out, const GArray *findings) {
  for (uint32_t i = 0; i < findings->len; i++) {
    const struct finding *finding = &g_array_index(findings, struct finding, i);
    const struct sample *sample = &finding->spot.sample;
    const struct site *site = loop_site(finding->loop, finding->site);
    const char *path = sample->path ? sample->path : site->source ? site->source->path : NULL;
    uint32_t line = sample->path ? sample->line : site->line;
    g_autofree char *story = finding_story(finding);
    json_write_line(out,
                    json_pack("{ss ss? so ss so si si}", "kind", finding_kind_name(finding->kind),
                              "file", path, "line", path ? json_integer(line) : json_null(), "text",
                              story, "stack", stack_of(finding), "count", finding->count, "loop",
                              finding->loop->number));
  }
}
