#include "probe/engine/native_stack.h"

#include "probe/probe.h"
#include "probe/recorder.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <execinfo.h>
#include <fcntl.h>
#include <glib.h>
#include <link.h>
#include <string.h>

enum { DEEPEST_STACK = 1024 };

static void *addresses[DEEPEST_STACK];
static int frames_below_floor;
static Dwarf *dwarf;
static uintptr_t load_address;
static GHashTable *sites; /* address → site */
static GHashTable *files; /* path → file */

static int note_executable(struct dl_phdr_info *first, size_t size, void *unused) {
  (void)size, (void)unused;
  load_address = first->dlpi_addr;
  return 1;
}

void native_stack_start(void) {
  sites = g_hash_table_new(NULL, NULL);
  files = g_hash_table_new(g_str_hash, g_str_equal);
  dl_iterate_phdr(note_executable, NULL);
  dwarf = dwarf_begin(open("/proc/self/exe", O_RDONLY | O_CLOEXEC), DWARF_C_READ);
}

static const char *attribute(Dwarf_Die *entry, unsigned name) {
  Dwarf_Attribute found;
  const char *text = dwarf_formstring(dwarf_attr_integrate(entry, name, &found));
  return text ? text : "";
}

/* clang writes no index of addresses, so the units are asked one by one. */
static bool find_unit(Dwarf_Addr address, Dwarf_Die *unit) {
  for (Dwarf_CU *each = NULL;
       dwarf && !dwarf_get_units(dwarf, each, &each, NULL, NULL, unit, NULL);)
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
  const char *directory = probe_settings()->source_directory;
  if (*directory) {
    g_autofree char *base = g_path_get_basename(name);
    return g_build_filename(directory, base, NULL);
  }
  const char *built_in = attribute(unit, DW_AT_comp_dir);
  return g_canonicalize_filename(name, g_path_is_absolute(built_in) ? built_in : NULL);
}

static uint32_t file_of(Dwarf_Die *unit, const char *name) {
  g_autofree char *path = locate_source(unit, name);
  uint32_t file = GPOINTER_TO_UINT(g_hash_table_lookup(files, path));
  if (file != 0)
    return file;
  file = record_file_from_disk(path);
  g_hash_table_insert(files, g_steal_pointer(&path), GUINT_TO_POINTER(file));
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

static uint32_t look_up(Dwarf_Addr address) {
  Dwarf_Die unit;
  if (!find_unit(address, &unit) || is_engines(&unit))
    return 0;
  Dwarf_Line *position = dwarf_getsrc_die(&unit, address);
  const char *name = dwarf_linesrc(position, NULL, NULL);
  int line = 0;
  int column = 0;
  if (!name || dwarf_lineno(position, &line) != 0 || dwarf_linecol(position, &column) != 0)
    return 0;
  return record_site(file_of(&unit, name), (uint32_t)line, (uint32_t)MAX(column, 1),
                     function_at(&unit, address));
}

uint32_t native_stack_site(uintptr_t address) {
  gpointer site;
  if (!g_hash_table_lookup_extended(sites, GSIZE_TO_POINTER(address), NULL, &site)) {
    site = GUINT_TO_POINTER(look_up(address - load_address));
    g_hash_table_insert(sites, GSIZE_TO_POINTER(address), site);
  }
  return GPOINTER_TO_UINT(site);
}

/* A return address lies just behind its call. */
static uint32_t site_of_call(void *return_address) {
  return native_stack_site((uintptr_t)return_address - 1);
}

void native_stack_set_floor(bool is_here) {
  frames_below_floor = 0;
  for (int i = is_here ? backtrace(addresses, DEEPEST_STACK) : 0; i > 0; i--)
    frames_below_floor += site_of_call(addresses[i - 1]) != 0;
}

uint32_t native_stack_sample(uint32_t *innermost) {
  int count = backtrace(addresses, DEEPEST_STACK);
  bool is_cut = count == DEEPEST_STACK;
  uint32_t frame = is_cut ? record_frame(0, 0, false) : 0;
  int skip = is_cut ? 0 : frames_below_floor;
  *innermost = 0;
  for (int i = count - 1; i >= 0; i--) {
    uint32_t site = site_of_call(addresses[i]);
    if (site != 0 && skip-- <= 0) {
      frame = record_frame(frame, site, false);
      *innermost = site;
    }
  }
  return frame;
}
