/* The machine's stack, as far as its frames are chained by their frame pointers. V8's all are. */
#ifndef PROBE_V8_CHAIN_H
#define PROBE_V8_CHAIN_H

#include "probe/v8/isolate.h"

/* A frame pointer. Its caller's and the return address lie at it; V8's own slots are around it. */
typedef const uintptr_t *frame_pointer;

enum {
  FRAME_FIRST_ARGUMENT = 3,
  FRAME_RECEIVER = 2,
  FRAME_RETURN_ADDRESS = 1,
  FRAME_CONTEXT = -1, /* a small integer if it is no function's frame */
  FRAME_FUNCTION = -2,
  FRAME_ARGUMENT_COUNT = -3, /* plain, with the receiver */
  FRAME_BYTECODE_ARRAY = -4, /* from here on only in the interpreter's */
  FRAME_BYTECODE_OFFSET = -5,
};

void chain_start(void);

#define CHAIN_HERE ((frame_pointer)__builtin_frame_address(0))

/* NULL where the chain ends, or is broken. */
static inline frame_pointer chain_caller(frame_pointer frame) {
  uintptr_t caller = *frame;
  bool is_frame = caller > (uintptr_t)frame && caller % sizeof caller == 0 &&
                  caller + 2 * sizeof caller <= isolate->stack_top;
  return is_frame ? (frame_pointer)caller : NULL;
}

/* The frame that `frame` is calling, or NULL if `frame` is not found on the stack. */
frame_pointer chain_callee(frame_pointer frame);

#endif
