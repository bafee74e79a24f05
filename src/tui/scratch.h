/* Copies that a person may change: pasted snippets, demos, and sources with their typography put
 * right. */
#ifndef TUI_SCRATCH_H
#define TUI_SCRATCH_H

#include <glib.h>
#include <stdbool.h>

struct scratch {
  char *directory; /* made on first use */
  bool holds_work; /* something in it exists nowhere else */
};

/* Writes a new file, named as much like `name` as can be, and returns its path. Links to the rest
 * of `folder`, unless that is NULL, stand beside it, so that it finds what it requires. */
char *scratch_write(struct scratch *scratch, const char *name, const char *text, const char *folder,
                    GError **error);

/* Removes the files and returns NULL, or returns the directory if it holds work. */
char *scratch_finish(struct scratch *scratch);

#endif
