/* Ends the script, and runs the loop until nothing is left. libuv runs the phases. */
#include "engine/task.h"

void ls_run(void) {
  ls_task *script = ls__script();
  ls__end(script);
  ls__drain();
  uv_run(ls__loop(), UV_RUN_DEFAULT);

  ls__finish();
  ls__stop_immediates();
  uv_run(ls__loop(), UV_RUN_DEFAULT); /* closing a handle takes a turn */
  uv_loop_close(ls__loop());
}
