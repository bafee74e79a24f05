#include "tui/action.h"

#include "words/text.h"

enum { KEYS_WIDTH = 7, HELP_COLUMN_WIDTH = 37 };

const struct action *action_for_key(const struct action *table, const char *key) {
  for (; table->run; table++)
    for (int i = 0; i < KEYS_PER_ACTION; i++)
      if (g_strcmp0(table->keys[i], key) == 0)
        return table;
  return table;
}

const struct action *action_with_handler(const struct action *table, action_handler *handler) {
  while (table->run && table->run != handler)
    table++;
  return table;
}

static void append_padded(GString *text, const char *words, int width) {
  g_string_append_printf(text, "%s%*s", words, MAX(width - text_width(words), 0), "");
}

static char *keys_of(const struct action *action) {
  g_autofree char *own = g_strjoin(" ", action->keys[0], action->keys[1], NULL);
  return g_strjoin(" ", own, action[1].description ? NULL : action[1].keys[0], NULL);
}

char *action_help(const struct action *table, int width) {
  g_autoptr(GPtrArray) described = g_ptr_array_new();
  for (; table->run; table++)
    if (table->description)
      g_ptr_array_add(described, (gpointer)table);
  guint columns = width >= 2 * HELP_COLUMN_WIDTH ? 2 : 1;
  guint rows = (described->len + columns - 1) / columns;
  GString *text = g_string_new(NULL);
  for (guint row = 0; row < rows; row++) {
    for (guint i = row; i < described->len; i += rows) {
      const struct action *action = described->pdata[i];
      g_autofree char *keys = keys_of(action);
      append_padded(text, keys, KEYS_WIDTH);
      append_padded(text, action->description,
                    i + rows < described->len ? HELP_COLUMN_WIDTH - KEYS_WIDTH : 0);
    }
    g_string_append_c(text, '\n');
  }
  g_string_append(text,
                  "\nMouse: the wheel scrolls a panel, and a click on its title enlarges it.");
  return g_string_free(text, false);
}

#define BAR_GAP "  "

static int width_in_bar(const struct action *action) {
  return text_width(action->keys[0]) + 1 + text_width(action->in_key_bar) + text_width(BAR_GAP);
}

char *action_key_bar(const struct action *table, int width) {
  int room = width + text_width(BAR_GAP);
  for (const struct action *action = table; action->run; action++)
    room -= action->flags & ACTION_STAYS_IN_BAR ? width_in_bar(action) : 0;
  GString *text = g_string_new(NULL);
  for (const struct action *action = table; action->run; action++) {
    bool stays = action->flags & ACTION_STAYS_IN_BAR;
    if (!action->in_key_bar || (!stays && width_in_bar(action) > room))
      continue;
    room -= stays ? 0 : width_in_bar(action);
    g_string_append_printf(text, "%s %s" BAR_GAP, action->keys[0], action->in_key_bar);
  }
  return g_strchomp(g_string_free(text, false));
}
