#include "probe/node/owners.h"

#include "probe/loop/watch.h"

#include <string.h>

/* Debian's Node keeps some of its own modules in the second, beside packaged libraries. The last
 * three hold package managers. */
static const char *const package_folders[] = {"/node_modules/", "/usr/share/nodejs/", "/corepack/",
                                              "/.yarn/", "/opt/yarn"};
enum { FOLDERS_OF_NAMED_PACKAGES = 2 };

struct owners {
  char *preload_path, *dom_path, *main_script;
  char *main_package; /* the path as far as its last node_modules/NAME/, if it has one */
};

/* Returns where the package's name starts in the path, and sets its length; or returns NULL. */
static const char *find_package(const char *path, size_t *length) {
  for (size_t i = 0; i < FOLDERS_OF_NAMED_PACKAGES; i++) {
    const char *folder = g_strrstr(path, package_folders[i]);
    const char *name = folder ? folder + strlen(package_folders[i]) : NULL;
    const char *end = name ? strchr(name, '/') : NULL;
    end = end && *name == '@' ? strchr(end + 1, '/') : end;
    if (end) {
      *length = (size_t)(end - name);
      return name;
    }
  }
  return NULL;
}

GQuark owners_package_of(const char *path) {
  size_t length = 0;
  const char *start = find_package(path, &length);
  g_autofree char *name = g_strndup(start, length);
  return g_quark_from_string(name);
}

void owners_start(const char *preload_path, const char *main_path) {
  struct owners *owners = isolate->owners = g_new0(struct owners, 1);
  owners->preload_path = g_strdup(preload_path);
  owners->dom_path = g_canonicalize_filename("../dom.cjs", preload_path);
  /* Node follows links, such as those in node_modules/.bin. */
  owners->main_script = realpath(main_path, NULL);
  const char *path = owners->main_script ? owners->main_script : main_path;
  size_t length;
  const char *package = find_package(path, &length);
  if (package)
    owners->main_package = g_strndup(path, (size_t)(package - path) + length + 1);
}

char *owners_path_of(const char *name) {
  if (!g_str_has_prefix(name, "file://"))
    return g_strdup(name);
  const char *path = name + strlen("file://");
  char *decoded = g_uri_unescape_segment(path, path + strcspn(path, "?#"), NULL);
  decoded = decoded ? decoded : g_strdup(path);
  if (g_str_has_suffix(decoded, "/[eval1]")) /* -e or -, run as a module */
    g_strlcpy(decoded,
              process.settings->script_is_argument || !watch_is_first() ? "[eval]" : "[stdin]",
              strlen(decoded));
  return decoded;
}

static enum owner owner_within_node(const char *module) {
  static const struct {
    const char *prefix;
    enum owner owner;
  } modules[] = {
      {"internal/async_hooks", OWNER_SCHEDULER},
      {"async_hooks", OWNER_SCHEDULER},
      {"internal/timers", OWNER_SCHEDULER},
      {"timers", OWNER_SCHEDULER},
      {"internal/process/task_queues", OWNER_SCHEDULER},
      {"fs", OWNER_CALLBACK_API},
      {"dns", OWNER_CALLBACK_API},
      {"internal/dns/callback_resolver", OWNER_CALLBACK_API},
      {"internal/crypto/pbkdf2", OWNER_CALLBACK_API},
      {"internal/crypto/scrypt", OWNER_CALLBACK_API},
      {"internal/crypto/random", OWNER_CALLBACK_API},
      {"internal/console/", OWNER_CONSOLE},
      {"internal/modules/", OWNER_LOADER},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(modules); i++)
    if (g_str_has_prefix(module, modules[i].prefix))
      return modules[i].owner;
  return OWNER_NODE;
}

static bool is_included(GQuark package) {
  g_autofree char *entry = g_strconcat(" ", g_quark_to_string(package), " ", NULL);
  return package && strstr(process.settings->included, entry);
}

enum owner owners_of(const char *name) {
  const struct owners *owners = isolate->owners;
  if (g_str_has_prefix(name, "node:"))
    return owner_within_node(name + strlen("node:"));
  g_autofree char *path = owners_path_of(name);
  if (strcmp(path, "[eval]") == 0 || strcmp(path, "[stdin]") == 0 ||
      strcmp(path, "[worker eval]") == 0)
    return OWNER_USER;
  if (strcmp(path, owners->preload_path) == 0)
    return OWNER_SCHEDULER;
  if (strcmp(path, owners->dom_path) == 0)
    return OWNER_PACKAGE;
  if (path[0] != '/' || path[1] == '@') /* vite names modules of its own so */
    return OWNER_PACKAGE;
  if (is_included(owners_package_of(path)))
    return OWNER_USER;
  bool in_main_package = owners->main_package && g_str_has_prefix(path, owners->main_package);
  const char *rest = in_main_package ? path + strlen(owners->main_package) - 1 : path;
  for (size_t i = 0; i < G_N_ELEMENTS(package_folders); i++)
    if (strstr(rest, package_folders[i]))
      return OWNER_PACKAGE;
  return OWNER_USER;
}

bool owners_is_main_script(const char *path) {
  return g_strcmp0(path, isolate->owners->main_script) == 0;
}
