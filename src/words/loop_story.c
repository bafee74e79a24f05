#include "words/loop_story.h"

enum { MOST_UNWATCHED_NAMED = 3 };

static struct label script_of(const struct loop *loop) {
  g_autofree char *base = g_path_get_basename(loop->script);
  const struct source *source = loop->opening_source;
  return label_format("%.60s", source ? source->name : *loop->script ? base : "node");
}

struct label loop_story_name(const struct loop *loop) {
  if (loop->start_flags & START_COMMAND)
    return label_format("%s itself", script_of(loop).text);
  const char *sort = loop->thread ? "worker " : loop != loops_first(loop) ? "process " : "";
  return loop->number ? label_format("loop %u, %s%s", loop->number, sort, script_of(loop).text)
                      : label_format("%s%s", sort, script_of(loop).text);
}

static struct label step_at_other_end(const struct message *message) {
  struct lens there = {.loop = message->other, .at = message->other_moment};
  uint32_t id = state_running(there);
  return state_shows(there, id) ? label_of_step(there.loop, id)
                                : label_format("a callback that is not yours");
}

char *loop_story_sent(struct lens lens) {
  const struct message *message = loop_message(lens.loop, lens_moment(lens)->subject);
  struct label sender = label_at(lens, state_running(lens));
  if (message->is_received)
    return g_strdup_printf("%s gets a message%s%s.", sender.text, message->other ? " from " : "",
                           message->other ? loop_story_name(message->other).text : "");
  if (!message->other)
    return g_strdup_printf("%s sends a message to another loop, and carries on.", sender.text);
  return g_strdup_printf("%s sends a message, and carries on. It goes to %s, in %s.", sender.text,
                         step_at_other_end(message).text, loop_story_name(message->other).text);
}

char *loop_story_received(const struct loop *loop, uint32_t id) {
  const struct message *message = loops_received_by(loop, id);
  if (!message || !message->other)
    return message ? g_strdup("A message had come from another loop.") : NULL;
  return g_strdup_printf("A message had come from %s, in %s.", step_at_other_end(message).text,
                         loop_story_name(message->other).text);
}

const char *loop_story_generated(const struct source *source) {
  static const char *const reasons[GENERATED_COUNT] = {
      [GENERATED_WITHOUT_MAP] = "as it ran: it has no source map",
      [GENERATED_MAP_UNREAD] = "as it ran: its source map cannot be read",
      [GENERATED_MAP_STALE] = "as it ran: its source map is stale",
      [GENERATED_SOURCE_MISSING] = "as it ran: its source map's sources are missing"};
  return reasons[source->generated];
}

void loop_story_unwatched(GString *text, const struct loop *any, const char *before) {
  for (guint i = 0, named = 0; i < any->siblings->len && named < MOST_UNWATCHED_NAMED; i++) {
    const struct loop *loop = any->siblings->pdata[i];
    if (!(loop->start_flags & START_UNWATCHED))
      continue;
    named++;
    g_string_append_printf(text, "%sA process, %s, ran unwatched: %.100s.", before,
                           script_of(loop).text, loop->runtime_version);
  }
}
