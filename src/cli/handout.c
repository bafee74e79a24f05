/* `loopscope handout`. */
#include "cli/commands.h"

#include "cli/document.h"
#include "session/bounds.h"

int command_handout(const struct options *options, const struct target *target) {
  static const struct document_format format = {.file = {"a handout", handout_recognizes},
                                                .write = handout_write,
                                                .default_steps = DEFAULT_MAX_STEPS_HANDOUT};
  return document_write(options, target, &format);
}
