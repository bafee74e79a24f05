/* It runs between a fork or a vfork and the exec, so it allocates nothing but on the stack. */
#include "probe/follow/exec.h"

#include "probe/process/interpose.h"
#include "trace/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HEAD_BYTES = 1024, MOST_INTERPRETERS = 4, ADDED_VARIABLES = 4, LONGEST_PRELOAD = 4096 };
enum { BYTES_SEARCHED_FOR_LIBRARIES = 256 << 10 };

static struct {
  char variable[128]; /* "" until there is something to follow */
  char folder[PATH_MAX - 32];
  const char *linker;
} following;

typedef __typeof__(execve) executor;

static executor *real_exec(bool searches) {
  executor *plain = REAL(execve);
  executor *searching = REAL(execvpe);
  return searches ? searching : plain;
}

static int note_linker(struct dl_phdr_info *program, size_t size, void *unused) {
  (void)size, (void)unused;
  for (int i = 0; i < program->dlpi_phnum; i++)
    if (program->dlpi_phdr[i].p_type == PT_INTERP)
      following.linker = (const char *)(program->dlpi_addr + program->dlpi_phdr[i].p_vaddr);
  return 1;
}

void exec_follow(const char *channel_path) {
  Dl_info own;
  real_exec(false); /* looking it up takes a lock, which a fork may have left held */
  dl_iterate_phdr(note_linker, NULL);
  if (!following.linker || !dladdr(exec_follow, &own) || !strrchr(own.dli_fname, '/'))
    return;
  snprintf(following.folder, sizeof following.folder, "%.*s",
           (int)(strrchr(own.dli_fname, '/') - own.dli_fname), own.dli_fname);
  snprintf(following.variable, sizeof following.variable, CHANNEL_FOLLOW_VARIABLE "=%s",
           channel_path);
}

static bool is_named_node(int fd) {
  char link[32];
  char path[PATH_MAX] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
  return readlink(link, path, sizeof path - 1) > 0 && strrchr(path, '/') &&
         strncmp(strrchr(path, '/'), "/node", strlen("/node")) == 0;
}

/* AddressSanitizer refuses to start after any other library. */
static bool has_sanitizer(int fd, const struct stat *file) {
  size_t size = file->st_size < BYTES_SEARCHED_FOR_LIBRARIES ? (size_t)file->st_size
                                                             : BYTES_SEARCHED_FOR_LIBRARIES;
  void *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
  bool is_found = start == MAP_FAILED || memmem(start, size, "libasan.so", strlen("libasan.so"));
  munmap(start, size);
  return is_found;
}

/* NULL for a program that would not load it: a static one, a privileged one, or another libc's. */
static const char *library_for(const char *path) {
  char head[HEAD_BYTES + 1];
  for (int depth = 0; depth < MOST_INTERPRETERS; depth++) {
    struct stat file;
    int fd =
        stat(path, &file) == 0 && S_ISREG(file.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t length = fd < 0 ? 0 : read(fd, head, HEAD_BYTES);
    const char *library = NULL;
    if (length > SELFMAG && memcmp(head, ELFMAG, SELFMAG) == 0 &&
        !(file.st_mode & (S_ISUID | S_ISGID)) &&
        memmem(head, (size_t)length, following.linker, strlen(following.linker) + 1))
      library = is_named_node(fd) ? "probe-node.so" : has_sanitizer(fd, &file) ? NULL : "follow.so";
    if (fd >= 0)
      close(fd);
    if (length < 3 || memcmp(head, "#!", 2) != 0)
      return library;
    head[length] = '\0';
    char *interpreter = head + 2 + strspn(head + 2, " \t");
    interpreter[strcspn(interpreter, " \t\n")] = '\0';
    path = interpreter;
  }
  return NULL;
}

static const char *value_in(char *const environment[], const char *prefix) {
  for (; environment && *environment; environment++)
    if (strncmp(*environment, prefix, strlen(prefix)) == 0)
      return *environment + strlen(prefix);
  return NULL;
}

static const char *library_for_command(const char *name) {
  const char *folders = value_in(environ, "PATH=");
  for (const char *at = folders ? folders : "/bin:/usr/bin"; !strchr(name, '/'); at++) {
    char path[PATH_MAX];
    int length = (int)strcspn(at, ":");
    snprintf(path, sizeof path, "%.*s%s%s", length, at, length ? "/" : "", name);
    if (access(path, X_OK) == 0)
      return library_for(path);
    if (!*(at += length))
      return NULL;
  }
  return library_for(name);
}

static size_t count_of(char *const list[]) {
  size_t count = 0;
  while (list && list[count])
    count++;
  return count;
}

struct additions {
  char preload[LONGEST_PRELOAD + PATH_MAX], twin[LONGEST_PRELOAD + 64];
};

/* Returns the environment to use. `room` has that for its entries and those that are added. */
static char *const *extend(char *const environment[], const char *name, bool searches, char **room,
                           struct additions *additions) {
  const char *old = value_in(environment, "LD_PRELOAD=");
  if (!*following.variable || value_in(environment, CHANNEL_SAVED_PREFIX "LD_PRELOAD=") ||
      (old && strlen(old) >= LONGEST_PRELOAD))
    return environment;
  const char *library = searches ? library_for_command(name) : library_for(name);
  if (!library)
    return environment;
  snprintf(additions->preload, sizeof additions->preload, "LD_PRELOAD=%s%s%s/%s", old ? old : "",
           old ? ":" : "", following.folder, library);
  snprintf(additions->twin, sizeof additions->twin, CHANNEL_SAVED_PREFIX "LD_PRELOAD=%s%s",
           old ? "=" : "", old ? old : "");
  char **next = room;
  for (; environment && *environment; environment++)
    *next++ =
        old && *environment + strlen("LD_PRELOAD=") == old ? additions->preload : *environment;
  if (!old)
    *next++ = additions->preload;
  *next++ = additions->twin;
  *next++ = following.variable;
  *next++ = CHANNEL_SAVED_PREFIX CHANNEL_FOLLOW_VARIABLE "=";
  *next = NULL;
  return room;
}

static int exec(const char *name, bool searches, char *const arguments[],
                char *const environment[]) {
  char *room[count_of(environment) + ADDED_VARIABLES + 1];
  struct additions additions;
  char *const *extended = extend(environment, name, searches, room, &additions);
  return real_exec(searches)(name, arguments, extended);
}

int exec_spawn(spawner *spawn, bool searches, pid_t *pid, const char *name,
               const posix_spawn_file_actions_t *actions, const posix_spawnattr_t *attributes,
               char *const arguments[], char *const environment[]) {
  char *room[count_of(environment) + ADDED_VARIABLES + 1];
  struct additions additions;
  return spawn(pid, name, actions, attributes, arguments,
               extend(environment, name, searches, room, &additions));
}

EXPORTED int execve(const char *path, char *const arguments[], char *const environment[]) {
  return exec(path, false, arguments, environment);
}

EXPORTED int execv(const char *path, char *const arguments[]) {
  return exec(path, false, arguments, environ);
}

EXPORTED int execvpe(const char *name, char *const arguments[], char *const environment[]) {
  return exec(name, true, arguments, environment);
}

EXPORTED int execvp(const char *name, char *const arguments[]) {
  return exec(name, true, arguments, environ);
}

static int exec_list(const char *name, bool searches, const char *first, va_list rest) {
  va_list counted;
  va_copy(counted, rest);
  size_t count = 1;
  while (va_arg(counted, char *))
    count++;
  va_end(counted);
  char *arguments[count + 1];
  arguments[0] = (char *)first;
  for (size_t i = 1; i <= count; i++)
    arguments[i] = va_arg(rest, char *);
  return exec(name, searches, arguments, environ);
}

EXPORTED int execl(const char *path, const char *first, ...) {
  va_list rest;
  va_start(rest, first);
  int status = exec_list(path, false, first, rest);
  va_end(rest);
  return status;
}

EXPORTED int execlp(const char *name, const char *first, ...) {
  va_list rest;
  va_start(rest, first);
  int status = exec_list(name, true, first, rest);
  va_end(rest);
  return status;
}
