#include "session/target.h"

#include "base/failure.h"
#include "runtime/installation.h"
#include "runtime/runtimes.h"
#include "session/bounds.h"
#include "session/course.h"
#include "trace/recording.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define DEMO_PREFIX "demo:"

void target_free(struct target *target) {
  g_free(target->path);
  g_free(target->source_path);
  if (target->source)
    g_string_free(target->source, true);
  g_free(target->demo);
  g_strfreev(target->arguments);
  g_free(target);
}

static bool read_source(struct target *target, FILE *file, const char *name, GError **error) {
  GString *text = target->source = target->source ? target->source : g_string_new(NULL);
  g_string_truncate(text, 0);
  char block[BUFSIZ];
  while (text->len <= LIMIT_SOURCE_BYTES && !feof(file) && !ferror(file))
    g_string_append_len(text, block, (gssize)fread(block, 1, sizeof block, file));
  if (ferror(file))
    return fail(error, "cannot read %s: %s", name, g_strerror(errno));
  if (recording_has_signature(text->str, text->len))
    return fail(error, "%s is a recording; give the name of its file", name);
  if (text->len > LIMIT_SOURCE_BYTES)
    return fail(error, "%s is larger than %d MiB, the limit for a source", name,
                LIMIT_SOURCE_BYTES >> 20);
  if (g_str_has_prefix(text->str, "\xFF\xFE") || g_str_has_prefix(text->str, "\xFE\xFF"))
    return fail(error, "%s is saved as UTF-16, which Node cannot run: save it as UTF-8", name);
  if (memchr(text->str, '\0', MIN(text->len, 64)))
    return fail(error, "%s is neither JavaScript in UTF-8, a recording, nor a program", name);
  return true;
}

static bool read_source_file(struct target *target, const char *path, GError **error) {
  FILE *file = fopen(path, "rbe");
  if (!file)
    return fail(error, "cannot open %s: %s", path, g_strerror(errno));
  bool is_read = read_source(target, file, path, error);
  fclose(file);
  return is_read;
}

uint32_t target_max_steps(const struct target *target) {
  return target && target->kind == TARGET_RECORDING ? UINT32_MAX : DEFAULT_MAX_STEPS;
}

bool target_is_script(const struct target *target) {
  return target->kind == TARGET_FILE && target->runtime->runs_source;
}

bool target_reload(struct target *target, GError **error) {
  return !target_is_script(target) || read_source_file(target, target->path, error);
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
    return target->runtime->check_program(path, error);
  const struct runtime *wanted = runtime_for_source(path);
  if (!wanted->runs_source)
    return fail(error, "%s is %s source: build it as %s shows, and open the program", path,
                wanted->language, wanted->building_manual);
  target->source_path = realpath(path, NULL);
  return read_source_file(target, path, error);
}

static bool resolve_demo(struct target *target, const char *name, GError **error) {
  g_autoptr(GPtrArray) course = course_load(error);
  if (!course)
    return false;
  int position = course_find(course, name);
  if (position < 0)
    return fail(error, "there is no demo named '%s'; `loopscope demos` lists them", name);
  const struct demo *demo = course->pdata[position];
  target->demo = g_strdup(name);
  target->skips_waits = true;
  if (demo->runtime->runs_source)
    return resolve_file(target, demo->source_path, error);
  g_autofree char *program = g_build_filename("demos", name, NULL);
  target->runtime = demo->runtime;
  target->path = installation_built_file(program);
  target->source_path = g_strdup(demo->source_path);
  return read_source_file(target, demo->source_path, error);
}

static struct target *new_target(enum target_kind kind, char **arguments) {
  struct target *target = g_new0(struct target, 1);
  target->kind = kind;
  target->runtime = runtimes[RUNTIME_NODE];
  target->arguments = arguments ? g_strdupv(arguments) : g_new0(char *, 1);
  return target;
}

struct target *target_resolve(const char *name, char **arguments, GError **error) {
  struct target *target = new_target(TARGET_FILE, arguments);
  bool is_resolved;
  if (strcmp(name, "-") == 0) {
    target->kind = TARGET_STDIN;
    target->source_path = g_strdup("[stdin]");
    is_resolved = read_source(target, stdin, "standard input", error);
  } else if (g_str_has_prefix(name, DEMO_PREFIX)) {
    is_resolved = resolve_demo(target, name + strlen(DEMO_PREFIX), error);
  } else {
    is_resolved = resolve_file(target, name, error);
  }
  if (!is_resolved)
    g_clear_pointer(&target, target_free);
  return target;
}

struct target *target_from_code(const char *code, char **arguments) {
  struct target *target = new_target(TARGET_EVAL, arguments);
  target->source_path = g_strdup("[eval]");
  target->source = g_string_new(code);
  return target;
}
