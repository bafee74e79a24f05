#include "session/build.h"

#include <glib/gstdio.h>
#include <string.h>

enum { MOST_ERRORS = 20 };

static void clear_remark(gpointer remark) {
  g_free(((struct remark *)remark)->text);
}

/* gcc and clang write `FILE:LINE:COLUMN: error: …`, and a linker `FILE:LINE: undefined …`. */
static void read_errors(struct build *build, const char *source_path) {
  g_autoptr(GRegex) pattern =
      g_regex_new("^(?:\\S*/ld\\S*: )?(.*?):(\\d+):(?:\\d+:|\\(.*?\\):)? "
                  "(?:(?:fatal )?error: |(?=undefined))(.*?)(?: \\[-W.*\\])?$",
                  G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(pattern, build->messages, 0, &match);
       g_match_info_matches(match) && build->errors->len < MOST_ERRORS;
       g_match_info_next(match, NULL)) {
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    bool is_here = g_str_equal(parts[1], source_path);
    struct remark remark = {is_here ? (uint32_t)g_ascii_strtoull(parts[2], NULL, 10) : 0,
                            g_strdup(parts[is_here ? 3 : 0])};
    g_array_append_val(build->errors, remark);
  }
  if (build->errors->len == 0)
    g_array_append_vals(build->errors, &(struct remark){0, g_strdup(build->messages)}, 1);
}

static bool compile(struct build *build, const struct runtime *runtime, const char *source_path,
                    GError **error) {
  g_auto(GStrv) arguments = runtime->compose_build(source_path, build->program, error);
  /* Its messages are read, so they must not be translated. */
  g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", true);
  g_autofree char *messages = NULL;
  int status;
  if (!arguments ||
      !g_spawn_sync(NULL, arguments, environment, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
                    NULL, NULL, NULL, &messages, &status, error))
    return false;
  if (!g_spawn_check_wait_status(status, NULL)) {
    build->messages = g_strdup(*messages ? messages : "The compiler failed, and did not say why.");
    read_errors(build, source_path);
  }
  return true;
}

struct build *build_make(const struct runtime *runtime, const char *source_path, GError **error) {
  char *directory = g_dir_make_tmp("loopscope-XXXXXX", error);
  if (!directory)
    return NULL;
  g_autofree char *name = g_path_get_basename(source_path);
  name[MAX(strcspn(name, "."), 1)] = '\0';
  struct build *build = g_new(struct build, 1);
  *build = (struct build){.directory = directory,
                          .program = g_build_filename(directory, *name == '.' ? "a" : name, NULL),
                          .errors = g_array_new(false, false, sizeof(struct remark))};
  g_array_set_clear_func(build->errors, clear_remark);
  if (!compile(build, runtime, source_path, error))
    g_clear_pointer(&build, build_free);
  return build;
}

void build_remove(const struct build *build) {
  if (build) {
    g_remove(build->program);
    g_rmdir(build->directory);
  }
}

void build_free(struct build *build) {
  build_remove(build);
  g_free(build->directory);
  g_free(build->program);
  g_free(build->messages);
  g_array_unref(build->errors);
  g_free(build);
}
