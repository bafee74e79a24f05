#include <loopscope.h>

static int runs;

static void schedule(struct ls_event *event) {
  ls_print("note is %s", event->note ? "taken" : "free");
  event->note = &runs;
}

static void begin(struct ls_event *event) {
  runs++;
}

static void later(void *data) {
  ls_print("run %d", runs);
}

int main(void) {
  ls_set_hooks(&(struct ls_hooks){.schedule = schedule, .begin = begin});
  ls_set_timeout(later, NULL, 1);
  ls_run();
}
