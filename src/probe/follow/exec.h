/* Passes the probe on to each program that this process goes on to run, where that program
 * will take it out of its environment again before it starts. */
#ifndef PROBE_FOLLOW_EXEC_H
#define PROBE_FOLLOW_EXEC_H

#include <spawn.h>
#include <stdbool.h>

/* From here on. The channel can be opened at this path. */
void exec_follow(const char *channel_path);

typedef __typeof__(posix_spawn) spawner;

/* For the interposers of posix_spawn and, if it `searches`, of posix_spawnp. */
int exec_spawn(spawner *spawn, bool searches, pid_t *pid, const char *name,
               const posix_spawn_file_actions_t *actions, const posix_spawnattr_t *attributes,
               char *const arguments[], char *const environment[]);

#endif
