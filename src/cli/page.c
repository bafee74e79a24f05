/* `loopscope page`. */
#include "cli/commands.h"

#include "cli/document.h"
#include "runtime/installation.h"
#include "session/bounds.h"

static bool read_part(const char *name, char **text, GError **error) {
  g_autofree char *path = installation_data_file("src/export", name);
  return g_file_get_contents(path, text, NULL, error);
}

int command_page(const struct options *options, const struct target *target) {
  static const struct document_format format = {.file = {"a page of loopscope's", page_recognizes},
                                                .write = page_write,
                                                .default_steps = DEFAULT_MAX_STEPS_FILM};
  g_autofree char *template = NULL;
  g_autofree char *player = NULL;
  g_autoptr(GError) error = NULL;
  if (!read_part("page.html", &template, &error) || !read_part("page.js", &player, &error))
    return complain("%s", error->message);
  struct options with_parts = *options;
  with_parts.export.page_template = template;
  with_parts.export.page_player = player;
  with_parts.export.key_bar = "Enter next  → callback  ← back  space play  g start  G end";
  return document_write(&with_parts, target, &format);
}
