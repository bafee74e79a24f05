#include "words/label.h"

#include "model/promises.h"
#include "model/scope.h"
#include "runtime/runtimes.h"
#include "source/expressions.h"
#include "source/lesson.h"
#include "source/syntax.h"
#include "words/arguments.h"

#include <string.h>

enum { LONGEST_NAME = 32, MOST_ORIGINS_COMPARED = 2000 };

struct label label_format(const char *format, ...) {
  struct label label;
  va_list arguments;
  va_start(arguments, format);
  g_vsnprintf(label.text, sizeof label.text, format, arguments);
  va_end(arguments);
  const char *end;
  g_utf8_validate(label.text, -1, &end);
  label.text[end - label.text] = '\0'; /* a character that the cut split */
  return label;
}

static const struct site *site_of(const struct loop *loop, uint32_t id) {
  return loop_site(loop, loop_origin_of(loop, id)->site);
}

static char *callee_at(const struct site *site) {
  return site->source ? syntax_callee(site->source, site_offset(site)) : NULL;
}

struct label label_of_scheduler(const struct loop *loop, uint32_t id) {
  g_autofree char *callee = callee_at(site_of(loop, id));
  return label_format("%s", callee ? callee : "");
}

const char *label_of_resource(const struct loop *loop, uint32_t id) {
  static const char *const kinds[KIND_COUNT] = {
      [KIND_SCRIPT] = "script",
      [KIND_TICK] = "tick",
      [KIND_MICROTASK] = "microtask",
      [KIND_THEN] = "then",
      [KIND_AWAIT] = "await",
      [KIND_ADOPT_CALL] = "adopt 1/2",
      [KIND_ADOPT_SETTLE] = "adopt 2/2",
      [KIND_JOB] = "promise job",
      [KIND_TIMEOUT] = "timer",
      [KIND_INTERVAL] = "interval",
      [KIND_IMMEDIATE] = "immediate",
      [KIND_POOL] = "pool work",
      [KIND_REQUEST] = "request",
      [KIND_HANDLE] = "I/O",
      [KIND_CLOSE] = "close",
      [KIND_IDLE] = "idle",
      [KIND_PREPARE] = "prepare",
      [KIND_UNQUEUED] = "handler",
  };
  const struct origin *origin = loop_origin_of(loop, id);
  const struct resource_type *known = runtime_resource_type(loop->runtime, origin->type);
  return known ? known->words : kinds[origin->kind];
}

static enum gist gist_for(const struct loop *loop, uint32_t id) {
  return loop_occurrence(loop, id)->was_cut_short ? GIST_FIRST : GIST_TELLING;
}

bool label_is_passed_over(const struct loop *loop, uint32_t id) {
  const struct occurrence *occurrence = loop_occurrence(loop, id);
  return loop_kind(loop, id) == KIND_THEN && occurrence->ready &&
         promises_handler(loop, id, occurrence->is_rejected) < 0;
}

/* By what it comes to, so that it has one name throughout and quotes nothing that is passed over.
 */
static char *name_reaction(const struct loop *loop, uint32_t id) {
  const struct site *site = site_of(loop, id);
  struct label method = label_of_scheduler(loop, id);
  if (!g_strv_contains((const char *[]){"then", "catch", "finally", NULL}, method.text))
    return g_strdup_printf("%s job", *method.text ? method.text : "promise");
  int argument = promises_handler(loop, id, loop_occurrence(loop, id)->is_rejected);
  if (argument < 0)
    return NULL;
  return g_str_equal(method.text, "catch")
             ? syntax_named_callback(site->source, site_offset(site), 0)
             : syntax_callback(site->source, site_offset(site), argument, gist_for(loop, id));
}

static char *name_function(const struct site *start, enum gist gist) {
  return *start->function ? g_strdup(start->function)
                          : syntax_gist(start->source, site_offset(start), gist);
}

/* The function that was running at this site, which need not be where it starts. */
static char *name_entry(const struct site *site, enum gist wanted) {
  uint32_t start;
  if (*site->function)
    return g_strdup(site->function);
  char *gist = syntax_gist(site->source, site_offset(site),
                           wanted); /* an async function is entered at its start */
  if (!gist && syntax_enclosing_function(site->source, site_offset(site), &start))
    gist = syntax_gist(site->source, start, wanted);
  return gist ? gist : g_strdup(MODULE_BODY);
}

static bool takes_callback(const struct origin *origin) {
  return g_str_equal(origin->name, ORIGIN_TAKES_CALLBACK);
}

static char *name_request(const struct loop *loop, uint32_t id) {
  const struct site *site = site_of(loop, id);
  g_autofree char *import =
      site->source ? expressions_import(site->source, site_offset(site)) : NULL;
  g_autofree char *callee = import ? g_strdup("import") : callee_at(site);
  if (!callee || import || !takes_callback(loop_origin_of(loop, id)))
    return g_steal_pointer(&callee);
  char *named = syntax_named_callback(site->source, site_offset(site), -1);
  return named ? named : g_strconcat(callee, " callback", NULL);
}

static char *name_users_callback(const struct loop *loop, uint32_t id) {
  const struct origin *origin = loop_origin_of(loop, id);
  const struct site *site = site_of(loop, id);
  if (origin->body)
    return name_function(loop_site(loop, origin->body), gist_for(loop, id));
  if (origin->kind == KIND_UNQUEUED)
    return *origin->type ? g_strconcat(origin->type, " handler", NULL) : g_strdup(origin->name);
  if (!site->source)
    return NULL;
  switch (origin->kind) {
  case KIND_THEN:
    return name_reaction(loop, id);
  case KIND_AWAIT:
    return g_strdup(site->function);
  case KIND_JOB:
    return g_str_equal(label_of_scheduler(loop, id).text, "finally") ? g_strdup("finally job")
                                                                     : NULL;
  case KIND_ADOPT_CALL:
  case KIND_ADOPT_SETTLE:
    return NULL;
  default: {
    char *argument = syntax_callback(site->source, site_offset(site), 0, gist_for(loop, id));
    /* timers/promises takes a delay where the others take a callback. */
    if (argument && !g_ascii_isdigit(*argument) && !strchr("'\"`", *argument))
      return argument;
    g_free(argument);
    return callee_at(site);
  }
  }
}

static bool is_named_by_entry(const struct loop *loop, uint32_t id) {
  const struct occurrence *occurrence = loop_occurrence(loop, id);
  const struct origin *origin = loop_origin_of(loop, id);
  return occurrence->entry_site && !(origin->kind == KIND_POOL && takes_callback(origin));
}

/* Whether a name that was read off the source would mean something to a person. */
static bool is_telling(const char *name) {
  static const char *const empty[] = {"noop", "resolve", "reject", "res", "rej", NULL};
  size_t length = 0;
  while (g_ascii_isalnum(name[length]) || (name[length] && strchr("_$.#", name[length])) ||
         (name[length] & 0x80))
    length++;
  if (g_str_has_prefix(name, "new ") || (length > 0 && name[length] == '('))
    return g_str_has_suffix(name, ")");
  return length > 2 && !name[length] && !strchr(name, '.') && !g_ascii_isdigit(*name) &&
         !g_strv_contains(empty, name) && !g_str_has_suffix(name, "…");
}

static bool is_declared(const struct loop *loop, uint32_t id, const char *name) {
  const struct origin *origin = loop_origin_of(loop, id);
  const struct site *call = site_of(loop, id);
  bool is_own_word = g_str_equal(name, MODULE_BODY) || origin->kind == KIND_UNQUEUED ||
                     origin->kind == KIND_POOL || g_str_has_suffix(name, " job");
  if (is_own_word || origin->kind == KIND_AWAIT ||
      g_str_equal(name, loop_site(loop, origin->body)->function) ||
      g_str_equal(name, loop_site(loop, loop_occurrence(loop, id)->entry_site)->function))
    return true;
  /* A `then` is not seen with its function, and a short name may be all that a puzzle gives it. */
  if (origin->kind != KIND_THEN || !call->source)
    return false;
  g_autofree char *passed = syntax_named_callback(call->source, site_offset(call), 0);
  return g_strcmp0(passed, name) == 0;
}

/* NULL if nothing better is known than what sort of callback it is. */
static char *make_name(const struct loop *loop, uint32_t id, bool has_turn) {
  const struct occurrence *occurrence = loop_occurrence(loop, id);
  const struct origin *origin = loop_origin_of(loop, id);
  g_autofree char *name = NULL;
  if (has_turn && is_named_by_entry(loop, id))
    name = name_entry(loop_site(loop, occurrence->entry_site), gist_for(loop, id));
  else if (origin->body || origin->kind == KIND_UNQUEUED ||
           (occurrence->is_users && !occurrence->was_claimed))
    name = name_users_callback(loop, id);
  else if (origin->kind == KIND_POOL)
    name = name_request(loop, id);
  else if (origin->kind == KIND_CLOSE && *origin->type)
    return g_strconcat("close ", label_of_resource(loop, id), NULL);
  else
    return g_utf8_substring(origin->name, 0, MIN(g_utf8_strlen(origin->name, -1), LONGEST_NAME));
  if (!name || !*name || !(is_telling(name) || is_declared(loop, id, name)))
    return NULL;
  return g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), LONGEST_NAME));
}

/* Reading the source is too slow to do for each of a million steps. */
struct cache {
  GHashTable *names;          /* by all that decides one; "" for none */
  GHashTable *function_lines; /* by site */
  GHashTable *methods;        /* `then` and the like, by site */
  GHashTable *first_sites;    /* by name: where the first of that name was scheduled */
  uint32_t origins_named;
};

static void free_cache(gpointer data) {
  struct cache *cache = data;
  g_hash_table_unref(cache->names);
  g_hash_table_unref(cache->function_lines);
  g_hash_table_unref(cache->methods);
  g_hash_table_unref(cache->first_sites);
  g_free(cache);
}

static struct cache *cache_for(const struct loop *loop) {
  static GQuark key;
  key = key ? key : g_quark_from_static_string("labels");
  struct cache *cache = g_dataset_id_get_data(loop, key);
  if (!cache) {
    cache = g_new(struct cache, 1);
    *cache =
        (struct cache){.names = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free),
                       .function_lines = g_hash_table_new(NULL, NULL),
                       .methods = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                       .first_sites = g_hash_table_new(g_str_hash, g_str_equal)};
    g_dataset_id_set_data_full(loop, key, cache, free_cache);
  }
  return cache;
}

static const char *name_of(const struct loop *loop, uint32_t id, bool has_turn) {
  const struct occurrence *occurrence = loop_occurrence(loop, id);
  if (occurrence->queue == QUEUE_MAIN)
    return occurrence->is_users ? "main" : "start-up";
  if (occurrence->is_module)
    return MODULE_BODY;
  if (occurrence->was_claimed && !occurrence->entry_site && !occurrence->is_stand_in &&
      state_note(loop, id, NOTE_ERROR))
    return "error report";
  unsigned variant = has_turn | occurrence->is_users << 1 | occurrence->was_claimed << 2 |
                     occurrence->is_rejected << 3 | (occurrence->ready != 0) << 4 |
                     occurrence->was_cut_short << 5 | occurrence->handles_value << 6 |
                     occurrence->handles_reason << 7;
  uint64_t key =
      (uint64_t)occurrence->entry_site << 36 ^ (uint64_t)occurrence->origin << 8 ^ variant;
  GHashTable *names = cache_for(loop)->names;
  char *name = g_hash_table_lookup(names, &key);
  if (!name) {
    name = make_name(loop, id, has_turn);
    name = name ? name : g_strdup("");
    g_hash_table_insert(names, g_memdup2(&key, sizeof key), name);
  }
  return name;
}

uint32_t label_site(const struct loop *loop, uint32_t id) {
  const struct occurrence *occurrence = loop_occurrence(loop, id);
  if (occurrence->queue == QUEUE_MAIN)
    return 0;
  if (!is_named_by_entry(loop, id)) {
    const struct origin *origin = loop_origin_of(loop, id);
    return origin->site ? origin->site : origin->body ? origin->body : occurrence->entry_site;
  }
  return g_str_equal(name_of(loop, id, true), MODULE_BODY) ? 0 : occurrence->entry_site;
}

uint32_t label_site_of_moment(struct lens lens) {
  const struct loop *loop = lens.loop;
  const struct moment *moment = lens_moment(lens);
  if (moment->kind == MOMENT_NOTE && loop_note(loop, moment->subject)->site)
    return loop_note(loop, moment->subject)->site;
  if (moment->kind == MOMENT_END) {
    const struct note *error = state_note(loop, moment->subject, NOTE_ERROR);
    if (error && error->site)
      return error->site;
  }
  if (moment->kind == MOMENT_EXIT && loop->last_error && loop->exit_status)
    return loop_note(loop, loop->last_error)->site;
  if (moment->frame)
    return loop_frame(loop, moment->frame)->site;
  if (moment->kind == MOMENT_LEAVE)
    return loop_frame(loop, loop_departure(loop, moment->subject)->frame)->site;
  if (moment->kind != MOMENT_BEGIN && moment->kind != MOMENT_END)
    return 0;
  uint32_t body = loop_origin_of(loop, moment->subject)->body;
  return body ? body : label_site(loop, moment->subject);
}

static uint32_t first_line_of_function(const struct site *inside) {
  uint32_t start;
  /* The search knows no methods, and for one would find the function around it. */
  bool is_found =
      syntax_enclosing_function(inside->source, site_offset(inside), &start) &&
      (!*inside->function || syntax_function_is_named(inside->source, start, inside->function));
  g_autofree char *starts_here = syntax_gist(inside->source, site_offset(inside), GIST_FIRST);
  return is_found && !starts_here ? source_line_at(inside->source, start) : inside->line;
}

uint32_t label_line(const struct loop *loop, uint32_t id) {
  uint32_t number = label_site(loop, id);
  const struct site *site = loop_site(loop, number);
  if (number == 0 || number != loop_occurrence(loop, id)->entry_site)
    return site->line;
  GHashTable *lines = cache_for(loop)->function_lines;
  uint32_t line = GPOINTER_TO_UINT(g_hash_table_lookup(lines, GUINT_TO_POINTER(number)));
  if (line == 0) {
    line = first_line_of_function(site);
    g_hash_table_insert(lines, GUINT_TO_POINTER(number), GUINT_TO_POINTER(line));
  }
  return line;
}

/* Whether an earlier line has scheduled a callback of this name. */
static bool is_taken(const struct loop *loop, uint32_t id, const char *name, uint32_t line) {
  struct cache *cache = cache_for(loop);
  while (cache->origins_named < MIN(loop_occurrence(loop, id)->origin, MOST_ORIGINS_COMPARED)) {
    const struct origin *origin = loop_origin(loop, ++cache->origins_named);
    const struct occurrence *first = loop_occurrence(loop, origin->first);
    bool is_shown = (first->is_users && !first->was_claimed) ||
                    (first->is_stand_in && origin->kind == KIND_POOL);
    const char *each = is_shown && origin->site ? name_of(loop, origin->first, false) : NULL;
    if (each && !g_hash_table_contains(cache->first_sites, each))
      g_hash_table_insert(cache->first_sites, (gpointer)each, GUINT_TO_POINTER(origin->site));
  }
  uint32_t site = GPOINTER_TO_UINT(g_hash_table_lookup(cache->first_sites, name));
  return site != 0 && loop_site(loop, site)->line != line;
}

struct label label_of_call(const struct loop *loop, const char *function, uint32_t scope) {
  g_autofree char *arguments = arguments_of(loop, scope);
  bool is_like_script =
      loop->runtime == RUNTIME_NODE && g_str_equal(function, "main") && !*arguments;
  return label_format("%.80s%s", function, is_like_script ? "()" : arguments);
}

static const char *method_of(const struct loop *loop, uint32_t id) {
  GHashTable *methods = cache_for(loop)->methods;
  gpointer site = GUINT_TO_POINTER(loop_origin_of(loop, id)->site);
  char *method = g_hash_table_lookup(methods, site);
  if (!method)
    g_hash_table_insert(methods, site, method = g_strdup(label_of_scheduler(loop, id).text));
  return method;
}

static struct label name_by_sort(const struct loop *loop, uint32_t id, uint32_t line) {
  const struct occurrence *occurrence = loop_occurrence(loop, id);
  const char *method = loop_kind(loop, id) == KIND_THEN ? method_of(loop, id) : "";
  const char *sort = *method ? method : label_of_resource(loop, id);
  if (state_is_timer(loop, id))
    return occurrence->delay_ms % 1000 ? label_format("%s %u ms", sort, occurrence->delay_ms)
                                       : label_format("%s %u s", sort, occurrence->delay_ms / 1000);
  bool needs_line =
      line && loop_kind(loop, id) != KIND_ADOPT_CALL && loop_kind(loop, id) != KIND_ADOPT_SETTLE;
  return needs_line ? label_format("%s, line %u", sort, line) : label_format("%s", sort);
}

static struct label numbered(const char *name, uint32_t repeat) {
  return repeat > 1 ? label_format("%s #%u", name, repeat) : label_format("%s", name);
}

/* A line or a number is added only to tell it from an earlier one. */
static struct label compose(const struct loop *loop, uint32_t id, bool has_turn, uint32_t repeat) {
  const char *name = name_of(loop, id, has_turn);
  const struct site *site = has_turn ? loop_site(loop, label_site(loop, id)) : site_of(loop, id);
  uint32_t line = has_turn ? label_line(loop, id) : site->line;
  struct label label;
  g_strlcpy(label.text, name, sizeof label.text);
  if (!*name) {
    label = name_by_sort(loop, id, lesson_line_number(site->source, line));
  } else if (loop_kind(loop, id) == KIND_AWAIT && !loop_occurrence(loop, id)->was_claimed &&
             loop_occurrence(loop, id)->is_users) {
    label = label_of_call(
        loop, name,
        scope_of_top((struct lens){.loop = loop, .at = loop_occurrence(loop, id)->scheduled}));
    repeat = strlen(label.text) > strlen(name) + strlen("()") ? 0 : repeat;
  } else if (line && is_taken(loop, id, name, line)) {
    label = label_format("%s, line %u", name, lesson_line_number(site->source, line));
  }
  return numbered(label.text, repeat);
}

struct label label_of_step(const struct loop *loop, uint32_t id) {
  const struct occurrence *occurrence = loop_occurrence(loop, id);
  const struct title *title = loop_title(loop, occurrence->title);
  if (occurrence->starts_request)
    return numbered(title->text, title->repeat);
  if (occurrence->title && !occurrence->is_users)
    return numbered(title->text, 0);
  return compose(loop, id, true, loop_occurrence(loop, id)->repeat);
}

static struct label place_of(const struct source *source, uint32_t line) {
  if (!source)
    return (struct label){""};
  return lesson_is(source) ? label_format("line %u", lesson_line_number(source, line))
                           : label_format("%.100s:%u", source->name, line);
}

struct label label_of_own_place(const struct loop *loop, uint32_t id) {
  return place_of(loop_site(loop, label_site(loop, id))->source, label_line(loop, id));
}

struct label label_with_place(const struct loop *loop, uint32_t id) {
  struct label place = label_of_own_place(loop, id);
  struct label label = label_of_step(loop, id);
  return *place.text ? label_format("%s (%s)", label.text, place.text) : label;
}

struct label label_at(struct lens lens, uint32_t id) {
  const struct occurrence *occurrence = loop_occurrence(lens.loop, id);
  uint32_t turn = occurrence->ready ? occurrence->ready : occurrence->begun;
  bool has_turn = turn != 0 && turn <= lens.at;
  const struct title *title = state_title(lens, id);
  if (title && !(has_turn && state_knows_owner(lens, id) && occurrence->is_users) &&
      !occurrence->starts_request)
    return numbered(title->text, 0);
  if (state_knows_owner(lens, id) &&
      (has_turn || (occurrence->was_claimed && !occurrence->is_stand_in)))
    return label_of_step(lens.loop, id);
  return compose(
      lens.loop, id, false,
      occurrence->was_claimed && loop_kind(lens.loop, id) != KIND_POOL ? 0 : occurrence->repeat);
}

struct label label_of_place(const struct loop *loop, uint32_t site) {
  return place_of(loop_site(loop, site)->source, loop_site(loop, site)->line);
}

struct label label_of_package(const struct sample *sample) {
  const char *folder = g_strrstr(sample->path, "node_modules/");
  const char *slash = strrchr(sample->path, '/');
  const char *file = folder ? folder + strlen("node_modules/") : slash ? slash + 1 : sample->path;
  return *sample->function ? label_format("%.60s (%.100s:%u)", sample->function, file, sample->line)
                           : label_format("%.100s:%u", file, sample->line);
}

struct label label_of_result(const struct loop *loop, uint32_t id) {
  const struct note *own = state_note(loop, id, NOTE_RESULT);
  if (!own)
    return (struct label){""};
  const char *subject = own->subject;
  const char *outcome = own->outcome;
  bool is_callback = loop_occurrence(loop, id)->is_users && loop_kind(loop, id) != KIND_TICK;
  for (uint32_t trip = id, first = state_first_trip(loop, id); trip != first;) {
    trip = loop_occurrence(loop, trip)->previous;
    const struct note *note = state_note(loop, trip, NOTE_RESULT);
    subject = note && *note->subject ? note->subject : subject;
    outcome = note && is_callback && !g_str_equal(note->outcome, "ok") ? note->outcome : outcome;
  }
  struct label callee = label_of_scheduler(loop, id);
  g_autofree char *name = *subject ? g_path_get_basename(subject) : g_strdup("");
  return label_format("%s%s%.80s: %s", is_callback && *callee.text ? callee.text : own->text,
                      *name ? " " : "", name, outcome);
}

struct label label_of_queue(struct lens lens, enum queue queue) {
  const char *sort = queue == QUEUE_NEXT_TICK || queue == QUEUE_PROMISE ? "microtask" : "task";
  return label_format("%s queue", lens.level == LEVEL_PHASES  ? queue_name(queue)
                                  : lens.level == LEVEL_TASKS ? sort
                                                              : "callback");
}

const char *label_of_loop_state(struct lens lens) {
  const struct moment *moment = lens_moment(lens);
  if (moment->phase == PHASE_MAIN || moment->phase == PHASE_EXIT)
    return moment->phase == PHASE_MAIN ? "not started" : "stopped";
  if (moment->kind == MOMENT_WAIT)
    return "asleep";
  return lens.level == LEVEL_PHASES ? phase_name(moment->phase) : "turning";
}
