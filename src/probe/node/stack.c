#include "probe/node/stack.h"

#include "probe/loop/recorder.h"

#include <string.h>

static bool has_name(napi_value frame, const char *part) {
  char name[32];
  js_short_string(v8.frame_function_name(frame), name, sizeof name);
  return strstr(name, part) != NULL;
}

/* Whether a frame of the user's that this one has called is no work of the step's. */
static bool is_aside(napi_value caller, const struct script *script) {
  /* V8 enters a module for an instant when it links it, before any of its code runs. */
  if (script->owner == OWNER_LOADER)
    return has_name(caller, "instantiate");
  /* The program's own hooks are called for every resource, most of them Node's. */
  return script->calls_hooks && !has_name(caller, "callbackTrampoline");
}

static void add_users_frame(struct sample *sample, const struct script *script, napi_value frame,
                            uint32_t site, GArray *frames) {
  sample->frame = record_frame(sample->frame, site, false);
  sample->site = site;
  sample->depth++;
  if (frames)
    g_array_append_vals(frames,
                        &(struct users_frame){script, v8.frame_location(frame), sample->frame, site,
                                              v8.frame_is_constructor(frame)},
                        1);
}

static struct sample capture(int depth, int skip, GArray *frames) {
  napi_value stack = v8.current_stack(isolate->in_v8, depth, V8_STACK_DETAILED);
  int count = v8.frame_count(stack);
  struct sample sample = {.has_frames = count > skip};
  bool others_since_user = false;
  bool only_schedulers = true;
  const struct script *script = NULL;

  for (int i = count - 1; i >= skip; i--) {
    napi_value frame = v8.frame_at(stack, isolate->in_v8, (uint32_t)i);
    const struct script *caller = script;
    script = scripts_of_frame(frame);
    sample.top = script->owner;
    sample.package = script->owner == OWNER_PACKAGE ? script->package : 0;
    if (script->owner != OWNER_USER) {
      if (!others_since_user)
        sample.callee = script->owner;
      others_since_user = true;
      only_schedulers = only_schedulers && script->owner == OWNER_SCHEDULER;
      continue;
    }
    if (caller && (sample.frame == 0 || caller->owner == OWNER_LOADER) &&
        is_aside(v8.frame_at(stack, isolate->in_v8, (uint32_t)i + 1), caller))
      return (struct sample){.has_frames = true};
    uint32_t site = scripts_frame_site(script, frame);
    if (sample.frame == 0) {
      sample.entry_site = site;
      sample.entered_from_stdin = script->is_stdin;
      sample.entered_from_loader = caller && caller->owner == OWNER_LOADER;
      sample.is_bare = count < depth && (!caller || (caller->calls_hooks && i == count - 2));
      if (count == depth) /* a frame with no site stands for those beyond the limit */
        sample.frame = record_frame(0, 0, false);
    } else if (others_since_user) {
      sample.frame = stack_calling_frame(&sample);
    }
    add_users_frame(&sample, script, frame, site, frames);
    others_since_user = false;
    only_schedulers = true;
  }
  sample.only_schedulers_above = sample.frame != 0 && only_schedulers;
  sample.depth = count < depth ? sample.depth : 0;
  return sample;
}

struct sample stack_capture(int depth, int skip) {
  return capture(depth, skip, NULL);
}

struct sample stack_capture_frames(int depth, GArray *frames) {
  return capture(depth, 0, frames);
}

uint32_t stack_calling_frame(const struct sample *sample) {
  return sample->frame ? record_frame(sample->frame, sample->site, true) : 0;
}
