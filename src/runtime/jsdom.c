#include "runtime/jsdom.h"

#include "base/failure.h"

#include <stdlib.h>
#include <string.h>

static void add_upwards(GPtrArray *places, const char *start) {
  g_autofree char *folder = g_strdup(start);
  for (char *end = folder + strlen(folder); end; end = strrchr(folder, '/')) {
    *end = '\0';
    g_ptr_array_add(places, g_strconcat(folder, "/node_modules", NULL));
  }
}

char *jsdom_find(const char *folder, const char *node, GError **error) {
  g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *here = g_get_current_dir();
  if (folder)
    add_upwards(places, folder);
  add_upwards(places, here);
  g_auto(GStrv) listed = g_strsplit(g_getenv("NODE_PATH") ? g_getenv("NODE_PATH") : "", ":", -1);
  for (char **each = listed; *each; each++)
    if (**each)
      g_ptr_array_add(places, g_canonicalize_filename(*each, NULL));
  g_autofree char *program = g_find_program_in_path(node);
  g_autofree char *real = program ? realpath(program, NULL) : NULL;
  if (real) /* `npm install -g` */
    g_ptr_array_add(places, g_canonicalize_filename("../../lib/node_modules", real));
  g_ptr_array_add(places, g_strdup("/usr/local/lib/node_modules"));
  g_ptr_array_add(places, g_strdup("/usr/share/nodejs"));

  for (guint i = 0; i < places->len; i++) {
    g_autofree char *manifest = g_build_filename(places->pdata[i], "jsdom", "package.json", NULL);
    if (g_file_test(manifest, G_FILE_TEST_IS_REGULAR))
      return g_path_get_dirname(manifest);
  }
  fail(error, "cannot find jsdom: run `npm install jsdom` here, or `apt install node-jsdom`");
  return NULL;
}
