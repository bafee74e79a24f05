/* A C program that is built on loopscope's engine. */
#include "base/failure.h"
#include "runtime/runtime.h"

#include <string.h>

#define MANUAL "loopscope(3)"

static bool check_program(const char *path, GError **error) {
  g_autoptr(GMappedFile) program = g_mapped_file_new(path, false, error);
  if (!program)
    return false;
  /* The engine looks up this symbol. It is joined here, or loopscope would pass the test itself. */
  g_autofree char *mark = g_strconcat("ls_preloaded", "_hooks", NULL);
  return memmem(g_mapped_file_get_contents(program), g_mapped_file_get_length(program), mark,
                strlen(mark)) ||
         fail(error, "%s is not built on loopscope's engine, so there is no loop to watch; see %s",
              path, MANUAL);
}

static void compose(struct command *command, const struct invocation *invocation) {
  g_strv_builder_add(command->arguments, invocation->path);
  g_strv_builder_addv(command->arguments, (const char **)invocation->arguments);
}

const struct runtime engine_runtime = {
    .probe = "probe-engine.so",
    .source_suffix = ".c",
    .signature = "\177ELF",
    .check_program = check_program,
    .compose = compose,
    .language = "C",
    .building_manual = MANUAL,
    .own_code = "the engine's own code",
};
