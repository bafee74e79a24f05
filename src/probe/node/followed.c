#include "probe/node/followed.h"

#include "probe/loop/recorder.h"
#include "probe/node/values.h"
#include "probe/process/process.h"

struct followed {
  uint32_t count;
  GArray *by_site; /* how many */
};

void followed_start(void) {
  isolate->followed = g_new(struct followed, 1);
  *isolate->followed = (struct followed){.by_site = g_array_new(false, true, sizeof(uint32_t))};
}

static uint32_t *count_at(uint32_t site) {
  GArray *counts = isolate->followed->by_site;
  if (site >= counts->len)
    g_array_set_size(counts, site + 1);
  return &g_array_index(counts, uint32_t, site);
}

bool followed_wants(uint32_t site) {
  return site != 0 && (isolate->values ||
                       (isolate->frames && *count_at(site) < process.settings->line_allowance));
}

static void record_outcome(struct event event, napi_value promise) {
  event.type = EVENT_SETTLE;
  event.settle.state = v8.promise_state(promise);
  if (event.settle.state == PROMISE_PENDING)
    return;
  if (values_can_be_taken())
    event.settle.value = values_record(v8.promise_result(promise), NULL);
  record(&event);
}

uint32_t followed_add(uint32_t frame, uint32_t site, napi_value foreign) {
  ++*count_at(site);
  uint32_t number = ++isolate->followed->count;
  record(&(struct event){.type = EVENT_PROMISE, .promise = {frame, foreign != NULL}});
  if (foreign)
    record_outcome((struct event){.settle = {.promise = number, .was_earlier = true}}, foreign);
  return number;
}

void followed_settle(uint32_t number, napi_value promise, uint32_t frame) {
  record_outcome((struct event){.settle = {.promise = number, .frame = frame}}, promise);
}
