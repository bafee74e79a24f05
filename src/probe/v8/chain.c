#include "probe/v8/chain.h"

#include <pthread.h>

void chain_start(void) {
  pthread_attr_t attributes;
  void *bottom;
  size_t size;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0)
    return;
  if (pthread_attr_getstack(&attributes, &bottom, &size) == 0)
    isolate->stack_top = (uintptr_t)bottom + size;
  pthread_attr_destroy(&attributes);
}

frame_pointer chain_callee(frame_pointer frame) {
  for (frame_pointer each = CHAIN_HERE; each && each < frame; each = chain_caller(each))
    if (chain_caller(each) == frame)
      return each;
  return NULL;
}
