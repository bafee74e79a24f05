/* A call's arguments, short enough for its name. */
#ifndef WORDS_ARGUMENTS_H
#define WORDS_ARGUMENTS_H

#include "model/state.h"

/* `(4, 'b')`; "" if the function has no parameters, or they were not read. The caller frees it. */
char *arguments_of(const struct loop *loop, uint32_t scope);

#endif
