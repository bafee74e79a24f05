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
#include "probe/v8/debug_hooks.h"

#include "probe/process/clock.h"
#include "probe/process/memory.h"
#include "probe/v8/heap.h"
#include "probe/v8/intrinsics.h"
#include "probe/v8/js.h"

#include <stdint.h>
#include <string.h>
#include <unwind.h>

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

struct debugger {
  const struct debug_hooks *hooks;
  const struct delegate_methods *inspector;
  struct vtable own_vtable;
  size_t flag_entry;
  struct debug *debug;
  intrinsic *real_suspend;
  const uintptr_t *awaited; /* while that runs */
  break_function *real_break;
  bool is_proven, has_paused, unloads;
};

static struct resumption break_on_bytecode(int count, const uintptr_t *arguments, void *in_v8) {
  struct debugger *debugger = isolate->debugger;
  int64_t start = clock_real(CLOCK_MONOTONIC);
  debugger->has_paused = false;
  struct resumption resumption = debugger->real_break(count, arguments, in_v8);
  if (resumption.value == *arguments) { /* otherwise the script is being terminated */
    debugger->is_proven = true;
    debugger->hooks->on_breakpoint(
        &(struct stop){.cost_ns = debugger->has_paused ? 0 : clock_real(CLOCK_MONOTONIC) - start,
                       .exit_frame = *(const uintptr_t **)__builtin_frame_address(0),
                       .accumulator = arguments,
                       .bytecode = resumption.bytecode});
    resumption.value = *arguments; /* a collection may have moved it */
  }
  return resumption;
}

static _Unwind_Reason_Code replace_if_in_table(struct _Unwind_Context *frame, void *unused) {
  struct debugger *debugger = isolate->debugger;
  (void)unused;
  uintptr_t *table = isolate->in_v8;
  uintptr_t function = _Unwind_GetRegionStart(frame);
  for (size_t i = 0; function != 0 && i < debugger->flag_entry; i++) {
    if (table[i] == function) {
      debugger->real_break = (break_function *)function;
      table[i] = (uintptr_t)break_on_bytecode;
    }
  }
  return debugger->real_break ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static void script_compiled(struct delegate *self, void *script, bool is_edited, bool has_error) {
  struct debugger *debugger = isolate->debugger;
  bool before_result = debugger->hooks->before_script();
  debugger->inspector->script_compiled(self, script, is_edited, has_error);
  debugger->hooks->after_script(before_result);
}

static void break_requested(struct delegate *self, void *context, const struct id_list *breakpoints,
                            uint64_t reasons) {
  struct debugger *debugger = isolate->debugger;
  if (!debugger->real_break)
    _Unwind_Backtrace(replace_if_in_table, NULL);
  if (!debugger->is_proven ||
      (breakpoints->end - breakpoints->begin == 1 && debugger->hooks->is_own_breakpoint()))
    return;
  debugger->inspector->break_requested(self, context, breakpoints, reasons);
  debugger->has_paused = true;
}

static struct debug *debug_around(const uint8_t *flag) {
  return (struct debug *)((uintptr_t)flag - offsetof(struct debug, is_active));
}

static struct delegate *delegate_behind(const uint8_t *flag) {
  const struct debug *debug = debug_around(flag);
  bool fits = memory_is_readable(flag) && *flag == 1 && memory_is_readable(debug) &&
              memory_is_readable(debug->delegate) &&
              memory_is_readable(&debug->delegate->isolate) &&
              debug->delegate->isolate == isolate->in_v8;
  return fits ? debug->delegate : NULL;
}

/* V8 calls only the last of those who want to know when its heap is nearly full. The inspector has
 * made itself that, and would keep Node from ending only the worker. */
static void step_back_from_heap_limit(const struct delegate *delegate) {
  struct listener {
    void *callback;
    const void *data;
  };
  enum { MOST_LISTENERS = 8, PAGE_WORDS = 512 };
  struct listener *const *words = isolate->in_v8; /* a std::vector starts with its begin and end */
  for (size_t i = 0; i < ISOLATE_MOST_WORDS; i++) {
    if ((uintptr_t)&words[i + 1] % (PAGE_WORDS * sizeof(void *)) == 0 &&
        !memory_is_readable(&words[i + 1]))
      return;
    uintptr_t size = (uintptr_t)words[i + 1] - (uintptr_t)words[i];
    struct listener *last = (struct listener *)((uintptr_t)words[i + 1] - sizeof *last);
    if (size % sizeof *last == 0 && size > sizeof *last && size <= MOST_LISTENERS * sizeof *last &&
        memory_is_readable(words[i]) && memory_is_readable(&last->data) && last->data == delegate) {
      struct listener inspector = *last;
      memmove(words[i] + 1, words[i], size - sizeof *last);
      *words[i] = inspector;
      return;
    }
  }
}

static void take_over(struct delegate *delegate) {
  struct debugger *debugger = isolate->debugger;
  struct vtable *copy = &debugger->own_vtable;
  debugger->inspector = delegate->methods;
  memcpy(copy, (const char *)debugger->inspector - offsetof(struct vtable, methods), sizeof *copy);
  copy->methods.script_compiled = script_compiled;
  copy->methods.break_requested = break_requested;
  delegate->methods = &copy->methods;
}

static uintptr_t suspend(int count, const uintptr_t *first, void *in_v8) {
  struct debugger *debugger = isolate->debugger;
  const uintptr_t *outer = debugger->awaited;
  uint8_t was_active = debugger->debug->is_active;
  debugger->awaited = first;
  uintptr_t result = debugger->real_suspend(count, first, in_v8);
  debugger->awaited = outer;
  debugger->debug->is_active = was_active;
  return result;
}

void debug_hooks_note_promise(napi_value parent) {
  const struct debugger *debugger = isolate->debugger;
  if (debugger && debugger->awaited && *debugger->awaited == heap_word_of(parent))
    debugger->debug->is_active = false;
}

bool debug_hooks_install(const struct debug_hooks *wanted, void (*reach_breakpoint)(void),
                         void (*on_trial)(const struct stop *stop)) {
  struct debugger *debugger = isolate->debugger = g_new0(struct debugger, 1);
  /* With a debugger active, generated code leaves its fast paths so that they can be stepped into:
   * `[...array]` takes thirty times as long. It is shown this flag instead. */
  static const uint8_t never_active = 0;
  struct debug_hooks trial_hooks = *wanted;
  trial_hooks.on_breakpoint = on_trial;
  debugger->hooks = &trial_hooks;
  const uint8_t **table = isolate->in_v8;
  for (size_t i = 0; i < ISOLATE_TABLE_WORDS && !debugger->inspector; i++) {
    struct delegate *delegate = delegate_behind(table[i]);
    if (delegate) {
      take_over(delegate);
      step_back_from_heap_limit(delegate);
      debugger->debug = debug_around(table[i]);
      table[debugger->flag_entry = i] = &never_active;
    }
  }
  reach_breakpoint();
  reach_breakpoint();
  debugger->hooks = wanted;
  if (isolate->frames && debugger->debug)
    debugger->real_suspend = intrinsics_replace("DebugAsyncFunctionSuspended", suspend);
  return debugger->is_proven;
}

/* V8 looks at whether it still has a delegate when it has told that of a script. */
static void resign(struct delegate *self, void *script, bool is_edited, bool has_error) {
  (void)self, (void)script, (void)is_edited, (void)has_error;
  if (isolate->debugger->unloads)
    isolate->debugger->debug->delegate = NULL;
}

void debug_hooks_finish(bool unloads) {
  if (!isolate->debugger || !isolate->debugger->inspector)
    return;
  HANDLE_SCOPE;
  isolate->debugger->own_vtable.methods.script_compiled = resign;
  isolate->debugger->unloads = unloads;
  if (unloads)
    v8.compile(js_context(), js_new_string("0"), NULL);
}
