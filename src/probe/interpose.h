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
    static void *_Atomic real;                                                                     \
    (__typeof__(name) *)find_real(#name, &real);                                                   \
  })

static inline void *find_real(const char *name, void *_Atomic *cache) {
  if (!*cache) {
    void *versioned = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
    *cache = versioned ? versioned : dlsym(RTLD_NEXT, name);
  }
  return *cache;
}

#endif
