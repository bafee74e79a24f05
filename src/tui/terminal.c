#include "tui/terminal.h"

#include "base/failure.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <errno.h>
#include <langinfo.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

#define PASTE_MARKS_ON "\033[?2004h"
#define PASTE_MARKS_OFF "\033[?2004l"

enum {
  ESCAPE_DELAY_MS = 25,
  KEY_PASTE_START = KEY_MAX + 1000,
  KEY_PASTE_END,
  CONTROL_D = 4,
  ESCAPE = 27,
  DELETE = 127
};

static const struct {
  int code;
  const char *name;
  const char *sequence; /* sent by many terminals whatever their terminfo says */
} named_keys[] = {
    {KEY_RIGHT, "→", "\033[C"},
    {KEY_LEFT, "←", "\033[D"},
    {KEY_DOWN, "↓", "\033[B"},
    {KEY_UP, "↑", "\033[A"},
    {KEY_NPAGE, "PgDn", "\033[6~"},
    {KEY_PPAGE, "PgUp", "\033[5~"},
    {KEY_HOME, "Home", "\033[1~"},
    {KEY_END, "End", "\033[4~"},
    {KEY_PASTE_START, "PasteStart", "\033[200~"},
    {KEY_PASTE_END, "PasteEnd", "\033[201~"},
    {KEY_BACKSPACE, "Backspace", NULL},
    {DELETE, "Backspace", NULL},
    {'\b', "Backspace", NULL},
    {KEY_ENTER, "Enter", NULL},
    {'\n', "Enter", NULL},
    {KEY_RESIZE, "Resize", NULL},
    {' ', "space", NULL},
    {'\t', "Tab", NULL},
    {ESCAPE, "Esc", NULL},
    {CONTROL_D, "Ctrl-D", NULL},
};

static FILE *input, *output;
static SCREEN *screen;
static bool is_utf8;
static enum palette palette;

static void send_sequence(const char *sequence) {
  fputs(sequence, output);
  fflush(output);
}

static void set_up_colours(void) {
  const char *no_colour = getenv("NO_COLOR");
  bool has_colour = !(no_colour && *no_colour) && has_colors() && start_color() == OK &&
                    use_default_colors() == OK;
  /* A terminal of direct colour numbers only its first eight as the others do. */
  palette = !has_colour     ? PALETTE_NONE
            : COLORS == 256 ? PALETTE_256
            : COLORS == 16  ? PALETTE_16
                            : PALETTE_8;
  for (short role = ROLE_PLAIN + 1; has_colour && role < ROLE_COUNT; role++)
    init_pair(role, style_look((unsigned)role, palette).colour,
              style_look((unsigned)role, palette).background);
}

bool terminal_open(GError **error) {
  /* Twice, since watching one for input makes it non-blocking. */
  const char *device = ttyname(fileno(stdout));
  input = fopen("/dev/tty", "re");
  device = input || !device ? "/dev/tty" : device;
  input = input ? input : fopen(device, "re");
  output = input ? fopen(device, "we") : NULL;
  if (!output)
    return fail(error, "cannot open the terminal: %s; try `loopscope print`", g_strerror(errno));
  screen = newterm(NULL, output, input);
  if (!screen || !tigetstr("cup")) {
    terminal_close();
    return fail(error,
                "the terminal '%s' is unknown or cannot move its cursor; set TERM, or use "
                "`loopscope print`",
                getenv("TERM") ? getenv("TERM") : "");
  }
  is_utf8 = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
  cbreak();
  noecho();
  keypad(stdscr, true);
  nodelay(stdscr, true);
  leaveok(stdscr, true);
  typeahead(-1);
  set_escdelay(ESCAPE_DELAY_MS);
  curs_set(0);
  set_up_colours();
  mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
  mouseinterval(0);
  for (size_t i = 0; i < G_N_ELEMENTS(named_keys); i++)
    if (named_keys[i].sequence && key_defined(named_keys[i].sequence) == 0)
      define_key(named_keys[i].sequence, named_keys[i].code);
  terminal_resume();
  return true;
}

void terminal_release(void) {
  send_sequence(PASTE_MARKS_OFF);
  endwin();
}

static void follow_resize(void) {
  struct winsize size;
  if (ioctl(fileno(output), TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0 &&
      is_term_resized(size.ws_row, size.ws_col)) {
    resizeterm(size.ws_row, size.ws_col);
    clearok(curscr, true);
  }
}

void terminal_resume(void) {
  refresh();
  keypad(stdscr, true);
  send_sequence(PASTE_MARKS_ON);
  follow_resize();
}

void terminal_close(void) {
  if (screen) {
    terminal_release();
    delscreen(screen);
  }
  screen = NULL;
  g_clear_pointer(&input, fclose);
  g_clear_pointer(&output, fclose);
}

int terminal_input_fd(void) {
  return fileno(input);
}

void terminal_size(int *width, int *height) {
  *width = COLS;
  *height = LINES;
}

static const char *read_mouse(struct key *key) {
  MEVENT event;
  if (getmouse(&event) != OK)
    return "";
  key->x = event.x;
  key->y = event.y;
  if (event.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED))
    return event.bstate & BUTTON4_PRESSED ? "WheelUp" : "WheelDown";
  return event.bstate & BUTTON1_PRESSED ? "Click" : "";
}

bool terminal_read_key(struct key *key) {
  int code = getch();
  *key = (struct key){.name = {(char)(code <= UCHAR_MAX ? code : 0)}};
  if (code == KEY_MOUSE)
    g_strlcpy(key->name, read_mouse(key), sizeof key->name);
  for (size_t i = 0; i < G_N_ELEMENTS(named_keys); i++)
    if (code == named_keys[i].code)
      g_strlcpy(key->name, named_keys[i].name, sizeof key->name);
  return code != ERR;
}

/* An arrow that names a key becomes the letter that does the same. */
static wchar_t in_ascii(const struct cell *cell) {
  static const wchar_t drawn[] = L"╭╮╰╯─│┏┓┗┛━┃┴┄◇◆▶◀▲▼▷✓✗•◦●○·…“”▍░▒█▂▄▆→←↓↑\u00A0";
  static const char plain[] = "++++-|####=#+.o!><^v>+X*o*o.~\"\"|.:#_o8lhjk ";
  const wchar_t *found = wcschr(drawn, (wchar_t)cell->character);
  if (cell->character == L'→' && (cell->style & STYLE_ROLE_MASK) == ROLE_CHANGED)
    return '>';
  return cell->character < 0x80 ? (wchar_t)cell->character : found ? plain[found - drawn] : '?';
}

static attr_t attributes_of(unsigned emphasis) {
  return (emphasis & STYLE_BOLD ? A_BOLD : 0) | (emphasis & STYLE_DIM ? A_DIM : 0) |
         (emphasis & STYLE_REVERSE ? A_REVERSE : 0) |
         (emphasis & STYLE_UNDERLINE ? A_UNDERLINE : 0);
}

static void put_cell(int x, int y, const struct cell *cell, int width) {
  wchar_t text[] = {(wchar_t)cell->character, (wchar_t)cell->mark, 0};
  /* If libc gives it another width than the grid did, the rest of the row would slip. */
  bool is_drawable = is_utf8 && wcwidth(text[0]) == width;
  if (!is_drawable)
    text[0] = in_ascii(cell);
  if (!is_drawable || wcwidth(text[1]) != 0)
    text[1] = 0;
  cchar_t drawn;
  short pair = (short)(palette == PALETTE_NONE ? 0 : cell->style & STYLE_ROLE_MASK);
  setcchar(&drawn, text, attributes_of(style_look(cell->style, palette).emphasis), pair, NULL);
  mvadd_wch(y, x, &drawn);
}

void terminal_show(const struct grid *grid) {
  erase();
  for (int y = 0; y < grid->height; y++) {
    for (int x = 0; x < grid->width; x++) {
      const struct cell *cell = grid_cell(grid, x, y);
      if (cell->character && (cell->character != ' ' || cell->style != ROLE_PLAIN))
        put_cell(x, y, cell, x + 1 < grid->width && cell[1].character == 0 ? 2 : 1);
    }
  }
  refresh();
}
