/* The call stack of a C program's own functions, from its DWARF information. */
#ifndef PROBE_ENGINE_NATIVE_STACK_H
#define PROBE_ENGINE_NATIVE_STACK_H

#include <stdbool.h>
#include <stdint.h>

void native_stack_start(void);

/* Hides the frames that are on the stack now, or none. main is inside ls_run while a callback runs,
 * but is no part of that callback's stack. */
void native_stack_set_floor(bool is_here);

/* The innermost of the program's own frames, and its site. Both are 0 if there is none. */
uint32_t native_stack_sample(uint32_t *site);

/* 0 unless the address lies in the program's own code. */
uint32_t native_stack_site(uintptr_t address);

#endif
