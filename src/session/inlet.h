/* The pipe through which what is typed in the viewer reaches the program's standard input. */
#ifndef SESSION_INLET_H
#define SESSION_INLET_H

#include <glib.h>
#include <stdbool.h>

/* All zeros is closed. */
struct inlet {
  int fd;
  bool is_open;
};

/* Returns the program's end, or -1. */
int inlet_open(struct inlet *inlet, GError **error);
void inlet_close(struct inlet *inlet);

/* All of it or nothing; it never waits. */
bool inlet_send(struct inlet *inlet, const char *text, GError **error);

#endif
