/* Standing in for a function of libc. */
#ifndef PROBE_INTERPOSE_H
#define PROBE_INTERPOSE_H

#include <dlfcn.h>

#define EXPORTED __attribute__((visibility("default")))

/* The function that ours hides. It is found on first use, because other libraries' constructors
 * call it before ours has run. glibc keeps an obsolete version of the condition variables, which
 * plain dlsym may pick. */
#define REAL(name)                                                                                 \
  __extension__({                                                                                  \
    static __typeof__(name) *_Atomic real;                                                         \
    if (!real) {                                                                                   \
      void *versioned = dlvsym(RTLD_NEXT, #name, "GLIBC_2.3.2");                                   \
      real = (__typeof__(name) *)(versioned ? versioned : dlsym(RTLD_NEXT, #name));                \
    }                                                                                              \
    real;                                                                                          \
  })

#endif
