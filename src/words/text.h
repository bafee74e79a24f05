/* Makes a program's bytes safe to show, and words numbers. */
#ifndef WORDS_TEXT_H
#define WORDS_TEXT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Valid UTF-8 in which nothing but a newline controls a terminal. Colour sequences and the CR of a
 * CRLF are removed; other control characters become their visible symbols. */
char *text_printable(const char *bytes, gssize length);

/* The same, with a space for each newline. */
char *text_on_one_line(const char *text);

/* Cut with an ellipsis at so many characters. The caller frees it. */
char *text_cut(const char *text, glong longest);

/* The character itself if it is harmless, or else a symbol for it. */
gunichar text_visible_character(gunichar character);

/* In columns: 0, 1 or 2. */
int text_character_width(gunichar character);
int text_width(const char *text);

/* Followed by spaces, up to so many columns. */
void text_append_padded(GString *out, const char *text, int width);

/* Breaks at spaces and newlines. The caller frees the array, which owns its lines. */
GPtrArray *text_wrap(const char *text, int width);

/* Whether a value's preview is that of a function, a class, or a module of them. */
bool text_is_code(const char *preview);

/* "0.3 ms", "190 ms" or "6.5 s". */
struct duration_text {
  char text[24];
};
struct duration_text text_duration(int64_t us);

#endif
