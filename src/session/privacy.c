#include "session/privacy.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  ALL_RIGHTS = S_IRWXU | S_IRWXG | S_IRWXO,
  RIGHTS_OF_NEW_FILE = ALL_RIGHTS & ~(S_IXUSR | S_IXGRP | S_IXOTH),
};

struct saved_file {
  gid_t group;
  char *path; /* absolute, and through no link */
};

mode_t privacy_usual_mode(const char *path) {
  struct stat file;
  mode_t mask = umask(0);
  umask(mask);
  return stat(path, &file) == 0 ? file.st_mode & ALL_RIGHTS : RIGHTS_OF_NEW_FILE & ~mask;
}

/* The bits that the saved file may have, if `file` has to grant `access`, given as for others. */
static mode_t allowed_by(const struct stat *file, mode_t access, const struct saved_file *saved) {
  bool group_has = file->st_mode & access << 3;
  bool others_have = file->st_mode & access;
  if (group_has && others_have)
    return ALL_RIGHTS;
  return group_has && file->st_gid == saved->group ? S_IRWXU | S_IRWXG : S_IRWXU;
}

/* A folder can keep a file private too, and protects the saved file only if that is inside it. */
static mode_t allowed_by_path(const char *path, const struct saved_file *saved) {
  g_autofree char *real = realpath(path, NULL);
  struct stat file;
  if (!real || stat(real, &file) != 0)
    return S_IRWXU;
  mode_t mode = allowed_by(&file, S_IROTH, saved);
  for (char *slash; (slash = strrchr(real, '/')) != NULL; *slash = '\0') {
    slash[1] = '\0';
    if (!g_str_has_prefix(saved->path, real) && stat(real, &file) == 0)
      mode &= allowed_by(&file, S_IXOTH, saved);
  }
  return mode;
}

static mode_t allowed_by_run(const struct target *target, const GPtrArray *sources,
                             const struct saved_file *saved) {
  struct stat input;
  mode_t mode = ALL_RIGHTS;
  if (target->is_demo)
    return mode;
  if (target->kind == TARGET_RECORDING)
    return allowed_by_path(target->path, saved);
  if (target->kind == TARGET_STDIN && fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode))
    mode = allowed_by_path("/dev/stdin", saved);
  for (guint i = 0; i < sources->len; i++) {
    const struct source *source = sources->pdata[i];
    if (g_path_is_absolute(source->path) && source->length > 0)
      mode &= allowed_by_path(source->path, saved);
  }
  return mode;
}

void privacy_apply(const char *path, mode_t usual, const struct target *target,
                   const GPtrArray *sources) {
  g_autofree char *real = realpath(path, NULL);
  struct stat file;
  if (real && stat(real, &file) == 0 && S_ISREG(file.st_mode))
    chmod(real, usual & allowed_by_run(target, sources, &(struct saved_file){file.st_gid, real}));
}

char *privacy_other_sources(const struct source *main_source, const GPtrArray *sources) {
  g_autofree char *here = g_get_current_dir();
  g_autofree char *prefix = g_strconcat(here, "/", NULL);
  g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
  GString *names = g_string_new(NULL);
  for (guint i = 0; i < sources->len; i++) {
    const struct source *source = sources->pdata[i];
    if (source->length == 0 || (main_source && g_str_equal(source->path, main_source->path)) ||
        !g_hash_table_add(named, source->path))
      continue;
    g_string_append(names, names->len ? ", " : "");
    g_string_append(names,
                    source->path + (g_str_has_prefix(source->path, prefix) ? strlen(prefix) : 0));
  }
  return g_string_free(names, names->len == 0);
}
