/* `loopscope cast`. */
#include "cli/commands.h"

#include "cli/document.h"
#include "session/bounds.h"
#include "tui/actions.h"

int command_cast(const struct options *options, const struct target *target) {
  static const struct document_format format = {.file = {"a cast", cast_recognizes},
                                                .write = cast_write,
                                                .default_steps = DEFAULT_MAX_STEPS_FILM};
  g_autofree char *key_bar = action_key_bar(actions, options->export.width - 1);
  struct options with_keys = *options;
  with_keys.export.key_bar = key_bar;
  return document_write(&with_keys, target, &format);
}
