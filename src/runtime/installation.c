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

/* `in_build` is relative to the build directory. */
static char *locate(const char *in_build, const char *installed_in, const char *name) {
  g_autofree char *build = build_directory();
  return build ? g_build_filename(build, in_build, name, NULL)
               : g_build_filename(installed_in, name, NULL);
}

char *installation_built_file(const char *name) {
  return locate("", PKGLIBDIR, name);
}

char *installation_data_file(const char *folder, const char *name) {
  g_autofree char *in_build = g_build_filename(SOURCE_LINK, folder, NULL);
  return locate(in_build, PKGDATADIR, name);
}

char *installation_engine_headers(void) {
  return locate(SOURCE_LINK "/src/engine", INCLUDEDIR, "");
}

char *installation_engine_library(void) {
  return locate("", LIBDIR, "libloopscope.a");
}
