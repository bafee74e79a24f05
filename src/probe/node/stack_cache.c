/* V8 chains its frames by frame pointer. In compiled code a return address fixes the position; an
 * interpreted frame keeps its bytecode array and its offset in two slots. Neither code nor bytecode
 * moves or dies except in a full collection. So until then, equal chains are equal stacks.
 *
 * That is not V8's public interface. The cache is therefore used only once a run has grown large,
 * its answers are checked against V8's, and the first that differs ends its use. */
#include "probe/node/stack_cache.h"

#include "probe/v8/chain.h"

#include <string.h>

enum {
  SAMPLES_BEFORE_USE = 2000,
  CHECKS_BEFORE_TRUST = 3,
  CHECK_INTERVAL = 256,
  LONGEST_CHAIN = 200,
  FRAMES_OF_PROOF = 3,
  SMALLEST_PAGE = 4096,
  GC_SCAVENGE = 1,
  GC_ANY = 31,
};

struct memo {
  uint64_t fingerprint;
  struct sample sample;
  unsigned sightings;
};

struct stack_cache {
  struct memo memos[4096];
  uintptr_t interpreter_return; /* 0: the cache is not in use */
  unsigned samples;
};

static void on_collection(void *in_v8, int type, int flags) {
  (void)in_v8, (void)flags;
  if (type != GC_SCAVENGE)
    memset(isolate->stack_cache->memos, 0, sizeof isolate->stack_cache->memos);
}

/* Every call that the interpreter makes returns to one address. It is known by the run of frames
 * that return there, each with a pointer and a small integer where they should be. A V8 that lays
 * its frames out otherwise has no such run. */
static uintptr_t find_interpreter_return(void) {
  uintptr_t address = 0;
  int run = 0;
  for (frame_pointer frame = CHAIN_HERE, caller; (caller = chain_caller(frame)); frame = caller) {
    uintptr_t offset = caller[FRAME_BYTECODE_OFFSET];
    bool fits = offset != 0 && (uint32_t)offset == 0 && (caller[FRAME_BYTECODE_ARRAY] & 1);
    run = fits && frame[FRAME_RETURN_ADDRESS] == address ? run + 1 : fits;
    address = frame[FRAME_RETURN_ADDRESS];
    if (run == FRAMES_OF_PROOF)
      return address;
  }
  return 0;
}

void stack_cache_start(void) {
  isolate->stack_cache = g_new0(struct stack_cache, 1);
  isolate->stack_cache->interpreter_return = find_interpreter_return();
  v8.add_collection_callback(isolate->in_v8, on_collection, GC_ANY);
}

static uint64_t mix(uint64_t hash, uintptr_t word) {
  hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
  return hash ^ hash >> 29;
}

/* 0 if the chain is too long to be worth it. */
static uint64_t fingerprint_stack(uint64_t hash) {
  frame_pointer frame = CHAIN_HERE;
  for (int length = 0; length < LONGEST_CHAIN; length++) {
    hash = mix(hash, frame[FRAME_RETURN_ADDRESS]);
    frame_pointer caller = chain_caller(frame);
    if (!caller)
      return hash;
    /* V8 may map the interpreter twice, a whole number of pages apart. */
    if ((frame[FRAME_RETURN_ADDRESS] - isolate->stack_cache->interpreter_return) % SMALLEST_PAGE ==
        0)
      hash = mix(mix(hash, caller[FRAME_BYTECODE_OFFSET]), caller[FRAME_BYTECODE_ARRAY]);
    frame = caller;
  }
  return 0;
}

static bool same_sample(const struct sample *a, const struct sample *b) {
  return a->frame == b->frame && a->has_frames == b->has_frames && a->top == b->top &&
         a->callee == b->callee && a->only_schedulers_above == b->only_schedulers_above;
}

struct sample stack_cache_sample(int depth) {
  struct stack_cache *cache = isolate->stack_cache;
  cache->samples += cache->samples < SAMPLES_BEFORE_USE;
  uint64_t fingerprint = cache->interpreter_return && cache->samples == SAMPLES_BEFORE_USE
                             ? fingerprint_stack((uint64_t)depth)
                             : 0;
  if (fingerprint == 0)
    return stack_capture(depth, 0);

  struct memo *memo = &cache->memos[fingerprint % G_N_ELEMENTS(cache->memos)];
  if (memo->fingerprint != fingerprint)
    *memo = (struct memo){.fingerprint = fingerprint};
  unsigned sightings = memo->sightings++;
  if (sightings >= CHECKS_BEFORE_TRUST && sightings % CHECK_INTERVAL != 0)
    return memo->sample;

  struct sample sample = stack_capture(depth, 0);
  if (memo->sightings > 1 && !same_sample(&sample, &memo->sample)) /* a collection zeroes it */
    cache->interpreter_return = 0;
  memo->sample = sample;
  return sample;
}
