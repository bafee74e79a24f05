/* Reads a file that a person has written, and says what is wrong with one that is no such text. */
#ifndef SESSION_TEXT_FILE_H
#define SESSION_TEXT_FILE_H

#include <glib.h>
#include <stdio.h>

/* Each returns NULL, with the reason, or a text that the caller frees. */
GString *text_file_read(const char *path, GError **error);
GString *text_file_read_stream(FILE *file, const char *name, GError **error);

#endif
