#include "view/actions.h"

#include "view/text.h"

#include <stdbool.h>

enum { KEYS_WIDTH = 7, HELP_COLUMN_WIDTH = 37 };

const struct binding bindings[ACTION_COUNT] = {
    [ACTION_NEXT_STEP] = {{"→", "l"}, "next step (one callback)", "next"},
    [ACTION_PREVIOUS_STEP] = {{"←", "h"}, "previous step", "back"},
    [ACTION_NEXT_BEAT] = {{"PgDn"}, "next beat (one sentence)", "beat"},
    [ACTION_PREVIOUS_BEAT] = {{"PgUp"}, "previous beat", NULL},
    [ACTION_NEXT_LINE] = {{"↓", "j"}, "next line step", "line"},
    [ACTION_PREVIOUS_LINE] = {{"↑", "k"}, "previous line step", NULL},
    [ACTION_NEXT_PHASE] = {{"]"}, "next phase", NULL},
    [ACTION_PREVIOUS_PHASE] = {{"["}, "previous phase", NULL},
    [ACTION_NEXT_TURN] = {{"}"}, "next turn", NULL},
    [ACTION_PREVIOUS_TURN] = {{"{"}, "previous turn", NULL},
    [ACTION_START] = {{"g", "Home"}, "start", NULL},
    [ACTION_END] = {{"G", "End"}, "end, or follow it live", NULL},
    [ACTION_SLOWEST] = {{"s"}, "slowest step", NULL},
    [ACTION_SEARCH] = {{"/"}, "search labels and output", NULL},
    [ACTION_PLAY] = {{"space"}, "play or pause", "play"},
    [ACTION_FASTER] = {{"+", "="}, "play faster", NULL},
    [ACTION_SLOWER] = {{"-"}, "play slower", NULL},
    [ACTION_MOTION] = {{"m"}, "animation on or off", NULL},
    [ACTION_WHY] = {{"w"}, "why this callback ran now", "why"},
    [ACTION_ALIVE] = {{"a"}, "what keeps the process alive", NULL},
    [ACTION_QUIZ] = {{"z"}, "quiz: what runs next?", NULL},
    [ACTION_OTHER_SIDE] = {{"x"}, "other side of a race", NULL},
    [ACTION_VIEW] = {{"v"}, "view: phases, basic, tasks", "view"},
    [ACTION_INTERNALS] = {{"i"}, "internals on or off", NULL},
    [ACTION_FOCUS] = {{"Tab"}, "choose a panel", NULL},
    [ACTION_ENLARGE] = {{"f"}, "enlarge the panel", NULL},
    [ACTION_SCROLL_DOWN] = {{"J"}, "scroll the panel down", NULL},
    [ACTION_SCROLL_UP] = {{"K"}, "scroll the panel up", NULL},
    [ACTION_EDIT] = {{"e"}, "edit, then run again", NULL},
    [ACTION_RERUN] = {{"r"}, "run again", NULL},
    [ACTION_STRAIGHTEN] = {{"t"}, "run with typography put right", NULL},
    [ACTION_SAVE] = {{"S"}, "save a recording", NULL},
    [ACTION_NEXT_LESSON] = {{"n"}, "next lesson", NULL},
    [ACTION_LESSONS] = {{"L"}, "list of lessons", NULL},
    [ACTION_HELP] = {{"?"}, "help", "help"},
    [ACTION_QUIT] = {{"q"}, "quit", "quit"},
};

enum action action_for_key(const char *key) {
  for (enum action action = 0; action < ACTION_COUNT; action++)
    for (int i = 0; i < KEYS_PER_ACTION; i++)
      if (g_strcmp0(bindings[action].keys[i], key) == 0)
        return action;
  return ACTION_COUNT;
}

static void append_padded(GString *text, const char *words, int width) {
  g_string_append_printf(text, "%s%*s", words, MAX(width - text_width(words), 0), "");
}

char *actions_help(int width) {
  int columns = width >= 2 * HELP_COLUMN_WIDTH ? 2 : 1;
  int rows = (ACTION_COUNT + columns - 1) / columns;
  GString *text = g_string_new(NULL);
  for (int row = 0; row < rows; row++) {
    for (int action = row; action < ACTION_COUNT; action += rows) {
      const struct binding *binding = &bindings[action];
      g_autofree char *keys = g_strjoin(" ", binding->keys[0], binding->keys[1], NULL);
      append_padded(text, keys, KEYS_WIDTH);
      append_padded(text, binding->description,
                    action + rows < ACTION_COUNT ? HELP_COLUMN_WIDTH - KEYS_WIDTH : 0);
    }
    g_string_append_c(text, '\n');
  }
  g_string_append(text,
                  "\nMouse: the wheel scrolls a panel, and a click on its title enlarges it.");
  return g_string_free(text, false);
}

char *actions_key_bar(int width) {
  /* Help and quit come last in the table, and are the last to be left out. */
  const int reserved = text_width("? help  q quit");
  GString *text = g_string_new(NULL);
  for (enum action action = 0; action < ACTION_COUNT; action++) {
    if (!bindings[action].in_key_bar)
      continue;
    g_autofree char *entry =
        g_strdup_printf("%s %s  ", action_key(action), bindings[action].in_key_bar);
    if (action >= ACTION_HELP || text_width(text->str) + text_width(entry) + reserved <= width)
      g_string_append(text, entry);
  }
  return g_strchomp(g_string_free(text, false));
}
