/* A C program that is built on loopscope's engine. */
#include "base/failure.h"
#include "runtime/installation.h"
#include "runtime/runtime.h"

#include <string.h>

static bool check_program(const char *path, const char *name, GError **error) {
  g_autoptr(GMappedFile) program = g_mapped_file_new(path, false, error);
  if (!program)
    return false;
  /* The engine looks up this symbol. It is joined here, or loopscope would pass the test itself. */
  g_autofree char *mark = g_strconcat("ls_preloaded", "_hooks", NULL);
  return memmem(g_mapped_file_get_contents(program), g_mapped_file_get_length(program), mark,
                strlen(mark)) ||
         fail(error,
              "%s is not built on loopscope's engine, so there is no loop to watch; see "
              "loopscope(3)",
              name);
}

static void compose(struct command *command, const struct invocation *invocation) {
  g_strv_builder_add(command->arguments, invocation->path);
  g_strv_builder_addv(command->arguments, (const char **)invocation->arguments);
}

static bool add_words(GStrvBuilder *arguments, const char *words, GError **error) {
  g_auto(GStrv) split = NULL;
  bool is_valid = g_shell_parse_argv(words, NULL, &split, error);
  if (is_valid)
    g_strv_builder_addv(arguments, (const char **)split);
  return is_valid;
}

static char **compose_build(const char *source, const char *program, GError **error) {
  const char *compiler = g_getenv("CC") && *g_getenv("CC") ? g_getenv("CC") : "cc";
  g_autofree char *headers = installation_engine_headers();
  g_autofree char *library = installation_engine_library();
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  if (!add_words(builder, compiler, error))
    return NULL;
  /* An older compiler would let a misspelt call pass, as far as the linker. */
  g_strv_builder_add_many(builder, "-Werror=implicit-function-declaration", "-I", headers, "-o",
                          program, source, library, NULL);
  add_words(builder, ENGINE_FLAGS " -lm", NULL);
  g_auto(GStrv) arguments = g_strv_builder_end(builder);
  g_autofree char *found = g_find_program_in_path(arguments[0]);
  if (!found)
    fail(error, "cannot find the C compiler `%s`: install one, or name it with CC", arguments[0]);
  return found ? g_steal_pointer(&arguments) : NULL;
}

const struct runtime engine_runtime = {
    .probe = "probe-engine.so",
    .source_suffix = ".c",
    .signature = "\177ELF",
    .check_program = check_program,
    .compose = compose,
    .compose_build = compose_build,
    .own_code = "the engine's own code",
};
