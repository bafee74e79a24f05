/* Interposing a function of libc. */
#ifndef PROBE_PROCESS_INTERPOSE_H
#define PROBE_PROCESS_INTERPOSE_H

#include <dlfcn.h>
#include <stddef.h>

#define EXPORTED __attribute__((visibility("default")))

/* The function that ours hides. It is found on first use, because other libraries' constructors
 * call it before ours has run. glibc keeps obsolete versions of some, which plain dlsym may pick.
 */
#define REAL(name)                                                                                 \
  __extension__({                                                                                  \
    static void *_Atomic real;                                                                     \
    (__typeof__(name) *)find_real(#name, &real);                                                   \
  })

static inline void *find_real(const char *name, void *_Atomic *cache) {
  /* Of the condition variables, the timers and posix_spawn. */
  static const char *const versions[] = {"GLIBC_2.3.2", "GLIBC_2.3.3", "GLIBC_2.15"};
  for (size_t i = 0; !*cache && i < sizeof versions / sizeof *versions; i++)
    *cache = dlvsym(RTLD_NEXT, name, versions[i]);
  if (!*cache)
    *cache = dlsym(RTLD_NEXT, name);
  return *cache;
}

#endif
