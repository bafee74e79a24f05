#include "probe/engine/native_stack.h"

#include "probe/loop/recorder.h"
#include "probe/process/process.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <execinfo.h>
#include <fcntl.h>
#include <glib.h>
#include <link.h>
#include <string.h>

enum { DEEPEST_STACK = 1024 };

struct native_stack {
  void *addresses[DEEPEST_STACK];
  int frames_below_floor;
  Dwarf *dwarf;
  uintptr_t load_address;
  GHashTable *sites; /* address → site */
  GHashTable *files; /* path → file */
};

static int note_executable(struct dl_phdr_info *first, size_t size, void *load_address) {
  (void)size;
  *(uintptr_t *)load_address = first->dlpi_addr;
  return 1;
}

struct native_stack *native_stack_new(void) {
  struct native_stack *stack = g_new0(struct native_stack, 1);
  stack->sites = g_hash_table_new(NULL, NULL);
  stack->files = g_hash_table_new(g_str_hash, g_str_equal);
  dl_iterate_phdr(note_executable, &stack->load_address);
  stack->dwarf = dwarf_begin(open("/proc/self/exe", O_RDONLY | O_CLOEXEC), DWARF_C_READ);
  return stack;
}

static const char *attribute(Dwarf_Die *entry, unsigned name) {
  Dwarf_Attribute found;
  const char *text = dwarf_formstring(dwarf_attr_integrate(entry, name, &found));
  return text ? text : "";
}

/* clang writes no index of addresses, so the units are asked one by one. */
static bool find_unit(struct native_stack *stack, Dwarf_Addr address, Dwarf_Die *unit) {
  for (Dwarf_CU *each = NULL;
       stack->dwarf && !dwarf_get_units(stack->dwarf, each, &each, NULL, NULL, unit, NULL);)
    if (dwarf_haspc(unit, address) > 0)
      return true;
  return false;
}

static const char *function_at(Dwarf_Die *unit, Dwarf_Addr address) {
  Dwarf_Die *scopes = NULL;
  int count = dwarf_getscopes(unit, address, &scopes);
  const char *name = "";
  for (int i = 0; i < count && !*name; i++)
    if (dwarf_tag(&scopes[i]) == DW_TAG_subprogram)
      name = attribute(&scopes[i], DW_AT_name);
  free(scopes);
  return name;
}

static char *locate_source(Dwarf_Die *unit, const char *name) {
  const char *directory = process.settings->source_directory;
  if (*directory) {
    g_autofree char *base = g_path_get_basename(name);
    return g_build_filename(directory, base, NULL);
  }
  const char *built_in = attribute(unit, DW_AT_comp_dir);
  return g_canonicalize_filename(name, g_path_is_absolute(built_in) ? built_in : NULL);
}

static uint32_t file_of(struct native_stack *stack, Dwarf_Die *unit, const char *name) {
  g_autofree char *path = locate_source(unit, name);
  uint32_t file = GPOINTER_TO_UINT(g_hash_table_lookup(stack->files, path));
  if (file != 0)
    return file;
  file = record_file_from_disk(path);
  g_hash_table_insert(stack->files, g_steal_pointer(&path), GUINT_TO_POINTER(file));
  return file;
}

/* The engine is linked into the program, but is not its own code. Only the engine sees inside a
 * task. */
static bool is_engines(Dwarf_Die *unit) {
  Dwarf_Die entry;
  for (int end = dwarf_child(unit, &entry); end == 0; end = dwarf_siblingof(&entry, &entry))
    if (dwarf_tag(&entry) == DW_TAG_structure_type && !dwarf_hasattr(&entry, DW_AT_declaration) &&
        g_str_equal(attribute(&entry, DW_AT_name), "ls_task"))
      return true;
  return false;
}

static uint32_t look_up(struct native_stack *stack, Dwarf_Addr address) {
  Dwarf_Die unit;
  if (!find_unit(stack, address, &unit) || is_engines(&unit))
    return 0;
  Dwarf_Line *position = dwarf_getsrc_die(&unit, address);
  const char *name = dwarf_linesrc(position, NULL, NULL);
  int line = 0;
  int column = 0;
  if (!name || dwarf_lineno(position, &line) != 0 || dwarf_linecol(position, &column) != 0)
    return 0;
  return record_site(file_of(stack, &unit, name), (uint32_t)line, (uint32_t)MAX(column, 1),
                     function_at(&unit, address));
}

uint32_t native_stack_site(struct native_stack *stack, uintptr_t address) {
  gpointer site;
  if (!g_hash_table_lookup_extended(stack->sites, GSIZE_TO_POINTER(address), NULL, &site)) {
    site = GUINT_TO_POINTER(look_up(stack, address - stack->load_address));
    g_hash_table_insert(stack->sites, GSIZE_TO_POINTER(address), site);
  }
  return GPOINTER_TO_UINT(site);
}

/* A return address lies just behind its call. */
static uint32_t site_of_call(struct native_stack *stack, void *return_address) {
  return native_stack_site(stack, (uintptr_t)return_address - 1);
}

void native_stack_set_floor(struct native_stack *stack, bool is_here) {
  stack->frames_below_floor = 0;
  for (int i = is_here ? backtrace(stack->addresses, DEEPEST_STACK) : 0; i > 0; i--)
    stack->frames_below_floor += site_of_call(stack, stack->addresses[i - 1]) != 0;
}

uint32_t native_stack_sample(struct native_stack *stack, uint32_t *innermost) {
  int count = backtrace(stack->addresses, DEEPEST_STACK);
  bool is_cut = count == DEEPEST_STACK;
  uint32_t frame = is_cut ? record_frame(0, 0, false) : 0;
  int skip = is_cut ? 0 : stack->frames_below_floor;
  *innermost = 0;
  for (int i = count - 1; i >= 0; i--) {
    uint32_t site = site_of_call(stack, stack->addresses[i]);
    if (site != 0 && skip-- <= 0) {
      frame = record_frame(frame, site, false);
      *innermost = site;
    }
  }
  return frame;
}
