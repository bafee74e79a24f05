/* Takes the bytes for standard output or error that never pass the probe, such as a child's.
 *
 * Under `record` it passes them on, and if they were meant for a terminal it is one. Otherwise it
 * is a pipe, and the program's own standard output or error. */
#ifndef SESSION_OUTLET_H
#define SESSION_OUTLET_H

#include <stdbool.h>
#include <sys/types.h>
#include <termios.h>

struct outlet {
  int stream;         /* 0 while it is not open */
  int fd, program_fd; /* the end that is read, and the one that is written */
  bool passes_on, is_terminal;
  struct termios mode; /* of the terminal, as last seen */
};

/* False and errno on failure. */
bool outlet_open(struct outlet *outlet, int stream, bool passes_on);

/* Never waits for bytes. Returns 0 when there will be no more, and -1 if there are none yet. */
ssize_t outlet_read(struct outlet *outlet, char *bytes, size_t size);

/* Writes all of it to loopscope's own. False if that cannot be done. */
bool outlet_pass_on(int fd, const char *bytes, size_t length);

/* For a terminal: keeps it and the real one alike, and gives keys to a child that waits for them
 * there. Returns true if its size has changed. */
bool outlet_mirror(struct outlet *outlet);

/* Children that outlive the program can go on writing, for as long as they live. */
void outlet_hand_over(struct outlet *outlet);
void outlet_close(struct outlet *outlet);

#endif
