/* Writes out a recording's line steps for the oracle of variables, one JSON object each: its place,
 * and for each frame from the top, name → preview. One that is not initialized has null. */
#include "export/json.h"
#include "model/scope.h"
#include "session/session.h"

static json_t *frame_at(struct lens lens, uint32_t scope) {
  json_t *variables = json_object();
  for (const struct binding *each = scope_first(lens.loop, scope); each;
       each = scope_next(lens.loop, each))
    if (each->variable)
      json_object_set_new(variables, loop_variable(lens.loop, each->variable)->name,
                          json_pack("s?", scope_value(lens, each->variable)));
  return variables;
}

static void write_line_step(GString *out, struct lens lens) {
  const struct site *site = loop_site_of_frame(lens.loop, lens_moment(lens)->frame);
  json_t *frames = json_array();
  for (uint32_t scope = scope_of_top(lens); scope; scope = scope_of_caller(lens.loop, scope))
    json_array_append_new(frames,
                          scope_was_taken(lens.loop, scope) ? frame_at(lens, scope) : json_null());
  json_write_line(
      out, json_pack("{si si so}", "line", site->line, "column", site->column, "frames", frames));
}

static void on_events(struct session *session, void *unused) {
  (void)session, (void)unused;
}

int main(int argc, char **argv) {
  struct target *target = argc == 2 ? target_resolve(argv[1], NULL, NULL) : NULL;
  struct session_options options = {.shown_values = KEEPS_VALUES};
  struct session *session =
      target ? session_start(uv_default_loop(), target, &options, on_events, NULL, NULL) : NULL;
  if (!session)
    return 1;
  uv_run(uv_default_loop(), UV_RUN_DEFAULT);
  g_autoptr(GString) out = g_string_new(NULL);
  for (struct lens lens = {.loop = session_loop(session)}; lens.at <= loop_last_moment(lens.loop);
       lens.at++)
    if (lens_moment(lens)->kind == MOMENT_LINE)
      write_line_step(out, lens);
  session_close(session);
  uv_run(uv_default_loop(), UV_RUN_DEFAULT);
  target_free(target);
  return fputs(out->str, stdout) < 0;
}
