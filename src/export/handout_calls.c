#include "export/handout_calls.h"

#include "export/markdown.h"
#include "model/scope.h"
#include "words/calls.h"
#include "words/explain.h"

enum { MOST_ROWS = 100, MOST_FRAMES = 12 };

static bool is_call(const struct moment *moment) {
  return moment->kind == MOMENT_LINE && moment->detail == LINE_CALLED;
}

static bool is_about_stack(struct lens lens) {
  bool has_calls = false;
  for (lens.at = 1;
       lens.level == LEVEL_BASIC && !has_calls && lens.at < loop_last_moment(lens.loop); lens.at++)
    has_calls = is_call(lens_moment(lens));
  return has_calls || state_steps(lens)->len == 1;
}

static bool has_row(struct lens lens) {
  const struct moment *moment = lens_moment(lens);
  return moment->frame &&
         (is_call(moment) || moment->kind == MOMENT_LEAVE || moment->kind == MOMENT_OUTPUT ||
          (moment->kind == MOMENT_LINE && moment->detail == LINE_RETURNED));
}

static void write_stack(struct document *handout, struct lens lens) {
  const struct loop *loop = lens.loop;
  uint32_t scope = scope_of_top(lens);
  uint32_t frame = lens_moment(lens)->frame;
  for (int row = 0; frame && row < MOST_FRAMES; row++, frame = loop_frame(loop, frame)->caller) {
    bool is_own = !loop_frame(loop, frame)->is_call;
    document_add_source(handout, loop_site_of_frame(loop, frame)->source);
    markdown_code(g_string_append(handout->text, row ? "<br>" : ""),
                  calls_name(lens, frame, is_own ? scope : 0).text);
    scope = is_own ? scope_of_caller(loop, scope) : scope;
  }
  g_string_append(handout->text, frame ? "<br>(and more)" : "");
}

static void write_row(struct document *handout, struct lens lens) {
  if (lens_moment(lens)->kind == MOMENT_LEAVE) {
    const struct departure *departure = loop_departure(lens.loop, lens_moment(lens)->subject);
    document_add_source(handout, loop_site_of_frame(lens.loop, departure->frame)->source);
  }
  g_autofree char *sentence = explain_moment(lens);
  markdown_prose(handout->text, sentence);
  g_string_append(handout->text, " | ");
  write_stack(handout, lens);
}

static uint32_t next_row(struct lens lens) {
  while (++lens.at < loop_last_moment(lens.loop))
    if (has_row(lens))
      return lens.at;
  return 0;
}

void handout_calls_write(struct document *handout, struct lens lens, bool is_blank) {
  GString *out = handout->text;
  if (!is_about_stack(lens) || (lens.at = next_row(lens)) == 0)
    return;
  g_string_append(out, "## The call stack\n\n");
  if (is_blank)
    g_string_append(out, "Fill in a row each time that the code calls one of its functions, that "
                         "one returns, or that something is printed. List the stack as it is then, "
                         "top first.\n\n");
  g_string_append(out, "| Row | What happens | The stack, top first |\n| ---: | --- | --- |\n");
  for (int row = 1; lens.at && row <= MOST_ROWS; row++, lens.at = next_row(lens)) {
    g_string_append_printf(out, "| %d | ", row);
    if (is_blank)
      g_string_append(out, " | ");
    else
      write_row(handout, lens);
    g_string_append(out, " |\n");
  }
  g_string_append(out, lens.at ? "\nThe table stops there, and the calls go on.\n\n" : "\n");
}
