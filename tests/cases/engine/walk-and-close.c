#include <loopscope.h>
#include <uv.h>

static void close_handle(uv_handle_t *handle, void *count) {
  ++*(int *)count;
  if (!uv_is_closing(handle))
    uv_close(handle, NULL);
}

static void shut_down(void *data) {
  int count = 0;
  uv_walk(uv_default_loop(), close_handle, &count);
  ls_print("%d handles", count);
}

int main(void) {
  ls_next_tick(shut_down, NULL);
  ls_run();
}
