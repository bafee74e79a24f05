#include "export/export.h"

#include "model/promises.h"
#include "model/queues.h"
#include "model/scope.h"
#include "words/label.h"
#include "words/promise_names.h"

GArray *export_variables(const struct exported_step *step) {
  const struct loop *loop = step->lens.loop;
  struct lens lens = lens_at(step->lens, scope_last_line_step(step->lens, step->id));
  uint32_t scope = scope_of_top(lens);
  if (!scope_was_taken(loop, scope))
    return NULL;
  GArray *variables = g_array_new(false, false, sizeof(struct exported_variable));
  for (const struct binding *each = scope_first(loop, scope); each; each = scope_next(loop, each)) {
    struct exported_variable variable = {loop_variable(loop, each->variable)->name,
                                         scope_value(lens, each->variable),
                                         each->bound_as != BOUND_UNUSED};
    if (variable.value && each->bound_as != BOUND_RESULT)
      g_array_append_val(variables, variable);
  }
  return variables;
}

GArray *export_settled(const struct exported_step *step) {
  const struct loop *loop = step->lens.loop;
  GArray *promises = g_array_new(false, false, sizeof(uint32_t));
  for (uint32_t at = loop_occurrence(loop, step->id)->begun; at <= step->lens.at; at++) {
    const struct moment *moment = loop_moment(loop, at);
    if (moment->kind == MOMENT_SETTLE && !loop_promise(loop, moment->subject)->settled_unseen &&
        promises_is_shown(loop, moment->subject))
      g_array_append_vals(promises, &moment->subject, 1);
  }
  return promises;
}

GPtrArray *export_labels(struct lens lens, unsigned queues, bool waiting, uint32_t limit) {
  g_auto(listing_t) listing = (waiting ? queues_waiting : queues_ready)(lens, queues, limit);
  GPtrArray *labels = g_ptr_array_new_with_free_func(g_free);
  for (uint32_t i = 0; i < listing.ids->len; i++)
    g_ptr_array_add(labels, g_strdup(label_at(lens, listing_id(&listing, i)).text));
  if (listing.total > listing.ids->len)
    g_ptr_array_add(labels, g_strdup_printf(listing.has_more_than_total ? "%u+ more" : "+%u",
                                            listing.total - listing.ids->len));
  return labels;
}

void document_add_source(struct document *document, const struct source *source) {
  if (source && !g_ptr_array_find(document->sources, source, NULL))
    g_ptr_array_add(document->sources, (gpointer)source);
}

void document_add_callbacks_sources(struct document *document, const struct loop *loop,
                                    bool internals) {
  document_add_source(document, loop->main_source);
  for (uint32_t id = 1; id < loop->occurrences->len; id++) {
    const struct occurrence *occurrence = loop_occurrence(loop, id);
    const struct origin *origin = loop_origin_of(loop, id);
    if (!internals && !occurrence->is_users && !occurrence->is_stand_in)
      continue;
    const uint32_t sites[] = {label_site(loop, id), origin->site, origin->body};
    for (size_t i = 0; i < G_N_ELEMENTS(sites); i++)
      document_add_source(document, loop_site(loop, sites[i])->source);
  }
}

void document_add_promises_sources(struct document *document, const struct loop *loop) {
  for (uint32_t promise = 1; promise < loop->promises->len; promise++)
    if (promises_is_shown(loop, promise))
      document_add_source(document, loop_site(loop, promise_name(loop, promise).site)->source);
}
