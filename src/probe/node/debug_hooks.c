/* Generated code finds C++ functions and variables through a table of addresses in the isolate.
 * Node 24 and later export no names for them, so they are found by evidence:
 *
 *   Debug::is_active_     the entry just in front of whose target lies the inspector's delegate,
 *                         an object with two vtables and then the isolate
 *   DebugBreakOnBytecode  the entry that is on the machine's stack when that delegate is told of a
 *                         breakpoint
 *
 * Both entries are replaced, and two of the delegate's methods. A second breakpoint then proves the
 * change. The same holds from Node 18 to Node 26. */
#include "probe/node/debug_hooks.h"

#include "probe/clock.h"
#include "probe/node/v8.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

enum { ISOLATE_WORDS_SEARCHED = 4096 };

/* The start of a std::vector<int>. */
struct id_list {
  const int *begin, *end;
};

struct delegate;

struct delegate_methods {
  void *destructors[2];
  void (*script_compiled)(struct delegate *self, void *script, bool is_edited, bool has_error);
  void (*break_requested)(struct delegate *self, void *context, const struct id_list *breakpoints,
                          uint64_t reasons);
  void *others[12];
};

/* An object points just behind the head of its vtable. */
struct vtable {
  void *head[2];
  struct delegate_methods methods;
};

struct delegate {
  const struct delegate_methods *methods;
  void *other_methods;
  void *isolate;
};

struct debug {
  struct delegate *delegate;
  uint8_t is_active;
};

/* The accumulator, and the bytecode that the breakpoint has displaced. */
struct resumption {
  uintptr_t value, bytecode;
};

typedef struct resumption break_function(int count, const uintptr_t *arguments, void *isolate);

static const struct debug_hooks *hooks;
static const struct delegate_methods *inspector;
static size_t flag_entry;
static break_function *real_break;
static bool is_proven, has_paused;

static struct resumption break_on_bytecode(int count, const uintptr_t *arguments, void *isolate) {
  int64_t start = clock_real(CLOCK_MONOTONIC);
  has_paused = false;
  struct resumption resumption = real_break(count, arguments, isolate);
  if (!is_proven) {
    is_proven = resumption.value == *arguments;
  } else if (resumption.value == *arguments) { /* otherwise the script is being terminated */
    hooks->on_breakpoint(has_paused ? 0 : clock_real(CLOCK_MONOTONIC) - start);
    resumption.value = *arguments; /* a collection may have moved it */
  }
  return resumption;
}

static _Unwind_Reason_Code replace_if_in_table(struct _Unwind_Context *frame, void *unused) {
  (void)unused;
  uintptr_t *table = v8.isolate;
  uintptr_t function = _Unwind_GetRegionStart(frame);
  for (size_t i = 0; function != 0 && i < flag_entry; i++) {
    if (table[i] == function) {
      real_break = (break_function *)function;
      table[i] = (uintptr_t)break_on_bytecode;
    }
  }
  return real_break ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static void script_compiled(struct delegate *self, void *script, bool is_edited, bool has_error) {
  bool before_result = hooks->before_script();
  inspector->script_compiled(self, script, is_edited, has_error);
  hooks->after_script(before_result);
}

static void break_requested(struct delegate *self, void *context, const struct id_list *breakpoints,
                            uint64_t reasons) {
  if (!real_break)
    _Unwind_Backtrace(replace_if_in_table, NULL);
  if (!is_proven || (breakpoints->end - breakpoints->begin == 1 && hooks->is_own_breakpoint()))
    return;
  inspector->break_requested(self, context, breakpoints, reasons);
  has_paused = true;
}

/* The kernel reads the word as a set of signals before it finds the request itself invalid. */
static bool is_readable(const void *word) {
  return word && (uintptr_t)word % sizeof word == 0 &&
         syscall(SYS_rt_sigprocmask, -1, word, NULL, sizeof(uint64_t)) < 0 && errno == EINVAL;
}

static struct delegate *delegate_behind(const uint8_t *flag) {
  const struct debug *debug = (void *)((uintptr_t)flag - offsetof(struct debug, is_active));
  bool fits = is_readable(flag) && *flag == 1 && is_readable(debug) &&
              is_readable(debug->delegate) && is_readable(&debug->delegate->isolate) &&
              debug->delegate->isolate == v8.isolate;
  return fits ? debug->delegate : NULL;
}

static void take_over(struct delegate *delegate) {
  static struct vtable copy;
  inspector = delegate->methods;
  memcpy(&copy, (const char *)inspector - offsetof(struct vtable, methods), sizeof copy);
  copy.methods.script_compiled = script_compiled;
  copy.methods.break_requested = break_requested;
  delegate->methods = &copy.methods;
}

bool debug_hooks_install(const struct debug_hooks *wanted, void (*reach_breakpoint)(void)) {
  /* With a debugger active, generated code leaves its fast paths so that they can be stepped into:
   * `[...array]` takes thirty times as long. It is shown this flag instead. */
  static const uint8_t never_active = 0;
  hooks = wanted;
  const uint8_t **table = v8.isolate;
  for (size_t i = 0; i < ISOLATE_WORDS_SEARCHED && !inspector; i++) {
    struct delegate *delegate = delegate_behind(table[i]);
    if (delegate) {
      take_over(delegate);
      table[flag_entry = i] = &never_active;
    }
  }
  reach_breakpoint();
  reach_breakpoint();
  return is_proven;
}
