#include "runtime/installation.h"

#include <glib.h>
#include <limits.h>
#include <uv.h>

/* make leaves this link to the sources beside the program. */
#define SOURCE_LINK "source-tree"

/* NULL if the program has been installed. */
static char *build_directory(void) {
  char program[PATH_MAX];
  size_t size = sizeof program;
  if (uv_exepath(program, &size) != 0)
    return NULL;
  g_autofree char *directory = g_path_get_dirname(program);
  g_autofree char *link = g_build_filename(directory, SOURCE_LINK, NULL);
  return g_file_test(link, G_FILE_TEST_IS_SYMLINK) ? g_steal_pointer(&directory) : NULL;
}

char *installation_built_file(const char *name) {
  g_autofree char *build = build_directory();
  return g_build_filename(build ? build : PKGLIBDIR, name, NULL);
}

static char *data_file(const char *in_source_tree, const char *installed) {
  g_autofree char *build = build_directory();
  return build ? g_build_filename(build, SOURCE_LINK, in_source_tree, NULL)
               : g_build_filename(PKGDATADIR, installed, NULL);
}

char *installation_data_file(const char *name) {
  return data_file(name, name);
}

char *installation_preload(void) {
  return data_file("src/probe/node/preload.cjs", "preload.cjs");
}
