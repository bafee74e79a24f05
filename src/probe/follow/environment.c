#include "probe/follow/environment.h"

#include "probe/process/interpose.h"
#include "trace/channel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *environment_get(const char *name) {
  return REAL(getenv)(name);
}

void environment_restore(void) {
  size_t prefix = strlen(CHANNEL_SAVED_PREFIX);
  for (char **entry = environ; entry && *entry;) {
    char *twin = strncmp(*entry, CHANNEL_SAVED_PREFIX, prefix) == 0 ? strdup(*entry) : NULL;
    char *saved = twin ? strchr(twin, '=') : NULL;
    entry++;
    if (saved) {
      *saved++ = '\0';
      if (*saved)
        REAL(setenv)(twin + prefix, saved + 1, true);
      else
        REAL(unsetenv)(twin + prefix);
      REAL(unsetenv)(twin);
      entry = environ;
    }
    free(twin);
  }
}

static void set(const char *prefix, const char *name, const char *first, const char *joint,
                const char *rest) {
  char *entry;
  if (asprintf(&entry, "%s%s=%s%s%s", prefix, name, first, rest ? joint : "", rest ? rest : "") > 0)
    REAL(putenv)(entry);
}

void environment_extend(const char *name, const char *addition) {
  const char *old = environment_get(name);
  set(CHANNEL_SAVED_PREFIX, name, "", "=", old);
  set("", name, addition, " ", old);
}
