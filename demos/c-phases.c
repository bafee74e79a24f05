/// Title: The phases of the loop, in C
/// The phases are libuv's, so a C program that schedules the same things takes
/// the same steps as the JavaScript did.
/// View: phases
/// Prints: 8 | 3 | 2 | 1 | 4 | 7 | 6 | 5
/// Moral: From poll, the ring reaches check before it reaches timers.

#include <loopscope.h>

static void print(void *text) {
  ls_print("%s", (char *)text);
}

static void on_read(int status, const char *bytes, size_t length, void *data) {
  ls_print("4");
  ls_set_timeout(print, "5", 0);
  ls_set_immediate(print, "6");
  ls_next_tick(print, "7");
}

int main(int argc, char **argv) {
  ls_set_immediate(print, "1");
  ls_queue_job(print, "2");
  ls_next_tick(print, "3");
  ls_read_file(argv[0], on_read, NULL);
  ls_print("8");
  ls_run();
}
