#include "tui/action.h"

#include "words/text.h"

enum { TWO_COLUMNS_WIDTH = 76 };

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

static char *keys_of(const struct action *action) {
  g_autofree char *own = g_strjoin(" ", action->keys[0], action->keys[1], NULL);
  return g_strjoin(" ", own, action[1].description ? NULL : action[1].keys[0], NULL);
}

/* The lines of the actions from `first` up to `end`. */
static GPtrArray *help_column(const struct action *first, const struct action *end, int *width) {
  GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
  int keys_width = 0;
  for (const struct action *action = first; action < end; action++) {
    g_autofree char *keys = keys_of(action);
    keys_width = MAX(keys_width, text_width(keys) + 1);
  }
  for (const struct action *action = first; action < end; action++) {
    if (action->heading)
      g_ptr_array_add(lines, g_strconcat("▍", action->heading, NULL));
    if (!action->description)
      continue;
    g_autofree char *keys = keys_of(action);
    GString *line = g_string_new(" ");
    text_append_padded(line, keys, keys_width);
    g_string_append(line, action->description);
    *width = MAX(*width, text_width(line->str));
    g_ptr_array_add(lines, g_string_free(line, false));
  }
  return lines;
}

static int rows_of(const struct action *first, const struct action *end) {
  int rows = 0;
  for (; first < end; first++)
    rows += (first->heading != NULL) + (first->description != NULL);
  return rows;
}

/* The heading that shares the rows out most evenly. */
static const struct action *middle_of(const struct action *table, const struct action *end) {
  const struct action *best = end;
  for (const struct action *each = table; each < end; each++)
    if (each->heading && MAX(rows_of(table, each), rows_of(each, end)) <
                             MAX(rows_of(table, best), rows_of(best, end)))
      best = each;
  return best;
}

char *action_help(const struct action *table, int width) {
  const struct action *end = action_with_handler(table, NULL);
  const struct action *middle = width >= TWO_COLUMNS_WIDTH ? middle_of(table, end) : end;
  int left_width = 0;
  g_autoptr(GPtrArray) left = help_column(table, middle, &left_width);
  g_autoptr(GPtrArray) right = help_column(middle, end, &(int){0});
  GString *text = g_string_new(NULL);
  for (guint row = 0; row < MAX(left->len, right->len); row++) {
    text_append_padded(text, row < left->len ? left->pdata[row] : "",
                       row < right->len ? left_width + 2 : 0);
    g_string_append_c(g_string_append(text, row < right->len ? right->pdata[row] : ""), '\n');
  }
  return g_string_free(text, false);
}

#define BAR_GAP "  "

static int width_in_bar(const struct action *action) {
  return text_width(action->keys[0]) + 1 + text_width(action->in_key_bar) + text_width(BAR_GAP);
}

char *action_key_bar(const struct action *table, int width) {
  static const unsigned ranks[] = {ACTION_STAYS_IN_BAR, 0, ACTION_LEAVES_BAR_FIRST};
  int room = width + text_width(BAR_GAP);
  g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
  for (size_t rank = 0; rank < G_N_ELEMENTS(ranks); rank++) {
    for (const struct action *action = table; action->run; action++) {
      bool is_due =
          action->in_key_bar &&
          (action->flags & (ACTION_STAYS_IN_BAR | ACTION_LEAVES_BAR_FIRST)) == ranks[rank];
      if (is_due && (rank == 0 || width_in_bar(action) <= room) &&
          g_hash_table_add(taken, (gpointer)action))
        room -= width_in_bar(action);
    }
  }
  GString *text = g_string_new(NULL);
  for (const struct action *action = table; action->run; action++)
    if (g_hash_table_contains(taken, action))
      g_string_append_printf(text, "%s %s" BAR_GAP, action->keys[0], action->in_key_bar);
  return g_strchomp(g_string_free(text, false));
}
