#include "cli/destination.h"

#include "base/files.h"
#include "cli/status.h"
#include "session/privacy.h"

#include <unistd.h>

static bool leads_to(const char *path, const struct stat *file) {
  struct stat other;
  return path && stat(path, &other) == 0 && files_are_same(file, &other);
}

static bool has_contents(const char *path, struct stat *file) {
  return !g_str_equal(path, "-") && stat(path, file) == 0 && S_ISREG(file->st_mode) &&
         file->st_size > 0;
}

bool destination_is_foreign(const char *path, const struct format *format) {
  if (!has_contents(path, &(struct stat){0}))
    return false;
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
  return !file ||
         !format->recognizes(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
}

static bool is_input(const struct stat *file, const struct target *target,
                     const struct model *model) {
  struct stat input;
  bool is_found = leads_to(target->path, file) ||
                  (fstat(STDIN_FILENO, &input) == 0 && files_are_same(file, &input));
  for (char **argument = target->arguments; *argument; argument++)
    is_found = is_found || leads_to(*argument, file);
  const GPtrArray *sources = model ? model_sources(model) : NULL;
  for (guint i = 0; sources && i < sources->len; i++)
    is_found = is_found || leads_to(((const struct source *)sources->pdata[i])->path, file);
  return is_found;
}

bool destination_is_safe(const struct options *options, const struct format *format,
                         const struct target *target, const struct model *model) {
  const char *path = options->output;
  struct stat file;
  if (has_contents(path, &file) && is_input(&file, target, model))
    return !complain("will not overwrite %s, which is an input of this run", path);
  if (!options->forces && destination_is_foreign(path, format))
    return !complain("will not overwrite %s, which is not %s; --force replaces it", path,
                     format->name);
  return true;
}

void destination_name_sources(const char *path, const struct loop *loop, const GPtrArray *sources) {
  g_autofree char *names = privacy_other_sources(loop->main_source, sources);
  if (names)
    complain("%s also holds source from %s", path, names);
}
