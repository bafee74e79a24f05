#include "session/target.h"

#include "base/failure.h"
#include "runtime/installation.h"
#include "runtime/runtimes.h"
#include "session/bounds.h"
#include "session/course.h"
#include "session/text_file.h"
#include "trace/recording.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void target_free(struct target *target) {
  g_free(target->path);
  g_free(target->source_path);
  if (target->source)
    g_string_free(target->source, true);
  g_clear_pointer(&target->build, build_free);
  g_free(target->folder);
  g_free(target->lesson);
  g_strfreev(target->arguments);
  g_free(target);
}

/* `text` may be NULL. */
static bool take_source(struct target *target, GString *text) {
  if (text && target->source)
    g_string_free(target->source, true);
  target->source = text ? text : target->source;
  return text != NULL;
}

uint32_t target_max_steps(const struct target *target) {
  return target && target->kind == TARGET_RECORDING ? UINT32_MAX : DEFAULT_MAX_STEPS;
}

bool target_is_source_file(const struct target *target) {
  return target->kind == TARGET_FILE && target->source;
}

static bool rebuild(struct target *target, GError **error) {
  if (!runtime_is_available(target->runtime, &(struct runtime_options){0}, error))
    return false;
  struct build *build = build_make(target->runtime, target->source_path, error);
  if (!build)
    return false;
  if (!build->messages && !target->runtime->check_program(build->program, target->path, error)) {
    build_free(build);
    return false;
  }
  g_clear_pointer(&target->build, build_free);
  target->build = build;
  return true;
}

bool target_reload(struct target *target, GError **error) {
  if (!target_is_source_file(target) || target->is_demo)
    return true;
  return take_source(target, text_file_read(target->path, error)) &&
         (!target->runtime->compose_build || rebuild(target, error));
}

static bool resolve_file(struct target *target, const char *path, GError **error) {
  struct stat status;
  if (stat(path, &status) != 0)
    return fail(error, "cannot open %s: %s", path, g_strerror(errno));
  if (!S_ISREG(status.st_mode))
    return fail(error, "%s is %s", path,
                S_ISDIR(status.st_mode) ? "a directory: name the file to run"
                                        : "not a regular file: pipe a script to `loopscope -`");
  char start[4] = {0};
  FILE *file = fopen(path, "rbe");
  if (!file)
    return fail(error, "cannot open %s: %s", path, g_strerror(errno));
  size_t length = fread(start, 1, sizeof start, file);
  fclose(file);

  /* Neither Node nor exec may take it for an option, or search for it. */
  target->path = g_path_is_absolute(path) ? g_strdup(path) : g_strconcat("./", path, NULL);
  if (recording_has_signature(start, length)) {
    target->kind = TARGET_RECORDING;
    target->runtime = NULL;
    return true;
  }
  target->runtime = runtime_for_contents(start, length);
  if (target->runtime->check_program)
    return target->runtime->check_program(path, path, error);
  target->runtime = runtime_for_source(path);
  target->source_path = realpath(path, NULL);
  target->folder = g_path_get_dirname(target->source_path);
  target->source = g_string_new(NULL);
  return target_reload(target, error);
}

static bool resolve_demo(struct target *target, const char *name, GError **error) {
  g_autoptr(course_t) course = course_load(NULL, error);
  if (!course)
    return false;
  int position = course_find(course, name);
  if (position < 0)
    return fail(error, "there is no demo named '%s'; `loopscope demos` lists them",
                name + strlen(DEMO_PREFIX));
  const struct unit *demo = course_unit(course, position);
  g_autofree char *program = g_build_filename("demos", demo->name, NULL);
  target->lesson = g_strdup(name);
  target->is_demo = target->skips_waits = true;
  target->runtime = demo->runtime;
  target->path =
      demo->runtime->compose_build ? installation_built_file(program) : g_strdup(demo->path);
  target->source_path = realpath(demo->path, NULL);
  return take_source(target, text_file_read(demo->path, error));
}

static struct target *new_target(enum target_kind kind, char **arguments) {
  struct target *target = g_new0(struct target, 1);
  target->kind = kind;
  target->runtime = runtimes[RUNTIME_NODE];
  target->arguments = arguments ? g_strdupv(arguments) : g_new0(char *, 1);
  return target;
}

struct target *target_from_command(const char *name, char **arguments, GError **error) {
  g_autofree char *found = g_find_program_in_path(name);
  if (!found || strchr(name, '=')) {
    fail(error, found ? "cannot run %s, as its name has a `=`" : "cannot find the command %s",
         name);
    return NULL;
  }
  struct target *target = new_target(TARGET_COMMAND, arguments);
  target->path = g_strdup(name);
  return target;
}

struct target *target_resolve(const char *name, char **arguments, GError **error) {
  static const char *const commands[] = {"node", "npm", "npx", "pnpm", "yarn", NULL};
  if (g_strv_contains(commands, name) && !g_file_test(name, G_FILE_TEST_IS_REGULAR))
    return target_from_command(name, arguments, error);
  struct target *target = new_target(TARGET_FILE, arguments);
  bool is_resolved;
  if (strcmp(name, "-") == 0) {
    target->kind = TARGET_STDIN;
    target->source_path = g_strdup("[stdin]");
    is_resolved = take_source(target, text_file_read_stream(stdin, "standard input", error));
  } else if (g_str_has_prefix(name, DEMO_PREFIX)) {
    is_resolved = resolve_demo(target, name, error);
  } else {
    is_resolved = resolve_file(target, name, error);
  }
  if (!is_resolved)
    g_clear_pointer(&target, target_free);
  return target;
}

struct target *target_resolve_copy(const char *path, const struct target *original,
                                   GError **error) {
  struct target *copy = target_resolve(path, original->arguments, error);
  if (copy) {
    g_free(copy->folder);
    copy->folder = g_strdup(original->folder);
    copy->skips_waits = original->skips_waits;
    copy->has_dom = original->has_dom;
  }
  return copy;
}

struct target *target_from_code(const char *code, char **arguments) {
  struct target *target = new_target(TARGET_EVAL, arguments);
  target->source_path = g_strdup("[eval]");
  target->source = g_string_new(code);
  return target;
}
