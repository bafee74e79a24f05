/* Drives the viewer with no terminal and a clock of its own, for tests and the benchmark. */
#ifndef TESTS_DRIVER_H
#define TESTS_DRIVER_H

#include "tui/control.h"
#include "tui/screen.h"

/* `name` is a TARGET. These return once the whole run has arrived. */
struct viewer *driver_open(const char *name, int width, int height);
struct viewer *driver_open_code(const char *code, int width, int height);
void driver_close(struct viewer *viewer);

bool driver_has_node(void);

/* Presses keys, named as in the action table and separated by spaces. */
void driver_press(struct viewer *viewer, const char *keys);

/* The screen after so many more milliseconds. */
struct grid *driver_grid(struct viewer *viewer, int ms);
/* Lines without their trailing spaces. */
char *grid_to_text(const struct grid *grid);
/* The text of the screen, once any animation is over. The caller frees it. */
char *driver_text(struct viewer *viewer);

#endif
