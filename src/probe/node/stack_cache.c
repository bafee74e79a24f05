/* V8 chains its frames by frame pointer. In compiled code a return address fixes the position; an
 * interpreted frame keeps its bytecode array and its offset in two slots. Neither code nor bytecode
 * moves or dies except in a full collection. So until then, equal chains are equal stacks.
 *
 * That is not V8's public interface. The cache is therefore used only once a run has grown large,
 * its answers are checked against V8's, and the first that differs ends its use. */
#include "probe/node/stack_cache.h"

#include <glib.h>
#include <pthread.h>
#include <string.h>

enum {
  SAMPLES_BEFORE_USE = 2000,
  CHECKS_BEFORE_TRUST = 3,
  CHECK_INTERVAL = 64,
  LONGEST_CHAIN = 200,
  BYTECODE_ARRAY_SLOT = -4,
  BYTECODE_OFFSET_SLOT = -5,
  SMALL_INTEGER_SHIFT = 32,
  GC_SCAVENGE = 1,
  GC_ANY = 31,
};

struct entry {
  uint64_t fingerprint;
  struct sample sample;
  unsigned sightings;
};

static struct entry entries[1024];
static uintptr_t builtins_start;
static size_t builtins_size;
static uintptr_t stack_top; /* 0: the cache is not in use */

static void on_collection(void *isolate, int type, int flags) {
  (void)isolate, (void)flags;
  if (type != GC_SCAVENGE)
    memset(entries, 0, sizeof entries);
}

static void start(void) {
#ifdef __x86_64__
  pthread_attr_t attributes;
  void *bottom;
  size_t size;
  /* A V8 with compressed pointers lays its slots out differently. */
  if (*(const uintptr_t *)js_integer(1) >> SMALL_INTEGER_SHIFT != 1 ||
      pthread_getattr_np(pthread_self(), &attributes) != 0)
    return;
  if (pthread_attr_getstack(&attributes, &bottom, &size) == 0)
    stack_top = (uintptr_t)bottom + size;
  pthread_attr_destroy(&attributes);
  v8.builtins_range(v8.isolate, &builtins_start, &builtins_size);
  v8.add_collection_callback(v8.isolate, on_collection, GC_ANY);
#endif
}

static uint64_t mix(uint64_t hash, uintptr_t word) {
  hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
  return hash ^ hash >> 29;
}

/* 0 if the chain is too long to be worth it. */
static uint64_t fingerprint_stack(uint64_t hash) {
  const uintptr_t *const *frame = __builtin_frame_address(0);
  for (int length = 0; length < LONGEST_CHAIN; length++) {
    const uintptr_t *caller = frame[0];
    hash = mix(hash, (uintptr_t)frame[1]);
    if ((uintptr_t)caller <= (uintptr_t)frame ||
        (uintptr_t)caller + 2 * sizeof *caller > stack_top ||
        (uintptr_t)caller % sizeof *caller != 0)
      return hash;
    /* The interpreter is one of V8's builtins; in the others these slots rarely look so. */
    uintptr_t offset =
        (uintptr_t)frame[1] - builtins_start < builtins_size ? caller[BYTECODE_OFFSET_SLOT] : 0;
    if (offset != 0 && (uint32_t)offset == 0 && (caller[BYTECODE_ARRAY_SLOT] & 1))
      hash = mix(mix(hash, offset), caller[BYTECODE_ARRAY_SLOT]);
    frame = (const uintptr_t *const *)caller;
  }
  return 0;
}

static bool same_sample(const struct sample *a, const struct sample *b) {
  return a->frame == b->frame && a->has_frames == b->has_frames && a->top == b->top &&
         a->callee == b->callee && a->only_schedulers_above == b->only_schedulers_above;
}

struct sample stack_cache_sample(struct sample (*capture)(int depth, int skip), int depth,
                                 int skip) {
  static unsigned samples;
  if (samples <= SAMPLES_BEFORE_USE && samples++ == SAMPLES_BEFORE_USE)
    start();
  uint64_t fingerprint = stack_top ? fingerprint_stack((uint64_t)depth * 2 + (uint64_t)skip) : 0;
  if (fingerprint == 0)
    return capture(depth, skip);

  struct entry *entry = &entries[fingerprint % G_N_ELEMENTS(entries)];
  if (entry->fingerprint != fingerprint)
    *entry = (struct entry){.fingerprint = fingerprint};
  unsigned sightings = entry->sightings++;
  if (sightings >= CHECKS_BEFORE_TRUST && sightings % CHECK_INTERVAL != 0)
    return entry->sample;

  struct sample sample = capture(depth, skip);
  if (entry->sightings > 1 && !same_sample(&sample, &entry->sample)) /* a collection zeroes it */
    stack_top = 0;
  entry->sample = sample;
  return sample;
}
