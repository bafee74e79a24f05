/* `loopscope report`. */
#include "cli/commands.h"

#include "cli/batch.h"
#include "export/report.h"
#include "model/queues.h"

#include <errno.h>

static bool has_any(const GArray *findings, unsigned kinds) {
  for (uint32_t i = 0; i < findings->len; i++)
    if (kinds & 1U << g_array_index(findings, struct finding, i).kind)
      return true;
  return false;
}

static int on_end(struct session *session, void *data) {
  const struct options *options = data;
  const struct loop *loop = session_loop(session);
  if (session_error(session))
    return status_of_run(session, false);
  g_autoptr(GArray) findings = findings_of(loop, LISTING_UNLIMITED);
  g_autoptr(GString) text = g_string_new(NULL);
  if (options->json)
    report_write_json(text, findings);
  else
    report_write_text(text, loop, findings);
  if ((fputs(text->str, stdout) < 0 || fflush(stdout) != 0) && errno != EPIPE)
    return complain("cannot write to standard output: %s", g_strerror(errno));
  complain_of_generated(session);
  if (options->json)
    complain_of_ending(loop);
  return has_any(findings, options->failing_kinds) ? STATUS_FOUND : status_of_cut(loop->cut);
}

int command_report(const struct options *options, const struct target *target) {
  struct batch batch = {.options = options->session, .on_end = on_end, .data = (void *)options};
  if (batch.options.max_steps == 0)
    batch.options.max_steps = target_max_steps(target);
  if (!options->export.values)
    batch.options.shown_values = batch.options.saved_values = KEEPS_NO_VALUES;
  return batch_run(target, &batch);
}
