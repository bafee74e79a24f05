/* The call stack of a C program's own functions, from its DWARF information. */
#ifndef PROBE_ENGINE_NATIVE_STACK_H
#define PROBE_ENGINE_NATIVE_STACK_H

#include <stdbool.h>
#include <stdint.h>

struct native_stack *native_stack_new(void);

/* Hides the frames that are on the stack now, or none. main is inside ls_run while a callback runs,
 * but is no part of that callback's stack. */
void native_stack_set_floor(struct native_stack *stack, bool is_here);

/* The innermost of the program's own frames, and its site. Both are 0 if there is none. */
uint32_t native_stack_sample(struct native_stack *stack, uint32_t *site);

/* 0 unless the address lies in the program's own code. */
uint32_t native_stack_site(struct native_stack *stack, uintptr_t address);

#endif
