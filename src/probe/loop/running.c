#include "probe/loop/running.h"

#include "probe/loop/markers.h"
#include "probe/loop/nudger.h"
#include "probe/loop/sampler.h"
#include "probe/loop/watch.h"

void running_begin(uint32_t id, enum queue queue, bool is_users) {
  record_begin(id, queue, is_users);
  sampler_note_begin();
  if (is_users)
    nudger_note_users_step();
}

void running_claim(uint32_t site, enum entry entry) {
  bool is_launcher = !watch_is_first() && !recorder_has_users_code();
  if (!recorder_running() || recorder_running_is_users() || is_launcher)
    return;
  record_claim(site, entry);
  nudger_note_users_step();
}

void running_end(enum end_reason reason) {
  if (!recorder_running())
    return;
  record_end(reason);
  sampler_note_end();
  markers_place();
}
