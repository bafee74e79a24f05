#include "source/declarations.h"

#include "source/scan.h"

static gpointer name_at(const struct source *source, int32_t index) {
  g_autofree char *text = token_text(source, index);
  return (gpointer)g_intern_string(text);
}

/* The token that starts its parameters, or NO_TOKEN for a script, which has none. */
static int32_t parameters_start(const struct source *source, uint32_t function) {
  int32_t index = find(source, function);
  if (function_body(source, index) == NO_TOKEN)
    return NO_TOKEN;
  index += is(source, index, "async") && !is(source, index + 1, "=>");
  for (int32_t keyword = index; is(source, keyword, "function") && !is(source, index, "(");)
    index++;
  return index;
}

void declarations_parameters(const struct source *source, uint32_t function, GPtrArray *names) {
  int32_t open = parameters_start(source, function);
  if (is_name(source, open))
    g_ptr_array_add(names, name_at(source, open));
  for (int32_t i = open + 1; i < partner(source, open); i++) {
    g_ptr_array_add(names, is_name(source, i) ? name_at(source, i) : (gpointer)g_intern_string(""));
    while (i < partner(source, open) && !is(source, i, ","))
      i = skip(source, i);
  }
}

static bool starts_statement(const struct source *source, int32_t index) {
  return index == 0 || IS_ANY(source, index - 1, ";", "{", "}", "export", "default") ||
         (on_new_line(source, index) &&
          !IS_ANY(source, index - 1, "=", "(", ",", "[", "?", ":", "=>"));
}

const char *declarations_own_name(const struct source *source, uint32_t function) {
  int32_t name = parameters_start(source, function) - 1;
  int32_t keyword = name - 1 - is(source, name - 1, "*");
  return is_name(source, name) && is(source, keyword, "function") &&
                 !starts_statement(source, keyword - is(source, keyword - 1, "async"))
             ? name_at(source, name)
             : NULL;
}

bool declarations_is_arrow(const struct source *source, uint32_t function) {
  return is(source, function_body(source, find(source, function)) - 1, "=>");
}

/* A script is taken to start at 0, and a function never. */
static int32_t end_of(const struct source *source, uint32_t function) {
  int32_t start = find(source, function);
  int32_t body = function ? function_body(source, start) : NO_TOKEN;
  if (body != NO_TOKEN)
    return body_range(source, body).end;
  /* A class's fields are initialized by a function that starts somewhere in it. */
  int32_t opener = function ? opener_of(source, start) : NO_TOKEN;
  return opener == NO_TOKEN ? (int32_t)lexer_tokens(source)->code->len : partner(source, opener);
}

uint32_t declarations_length(const struct source *source, uint32_t function) {
  return MAX(token_at(source, end_of(source, function) - 1)->offset, function) - function;
}

GHashTable *declarations_mentions(const struct source *source, uint32_t function,
                                  GPtrArray *in_order) {
  GHashTable *words = g_hash_table_new(NULL, NULL);
  int32_t end = end_of(source, function);
  for (int32_t i = find(source, function); i < end; i++)
    if ((is_name(source, i) || is(source, i, "this")) &&
        (!is(source, i - 1, ".") || is(source, i - 2, ".")) &&
        g_hash_table_add(words, name_at(source, i)))
      g_ptr_array_add(in_order, name_at(source, i));
  return words;
}

/* Of a `for`, if that is what stands there. */
static int32_t loop_head(const struct source *source, int32_t index) {
  int32_t open = index + 1 + is(source, index + 1, "await");
  return is(source, index, "for") && is(source, open, "(") ? open : NO_TOKEN;
}

static bool is_loop_head(const struct source *source, int32_t open) {
  return open != NO_TOKEN &&
         (loop_head(source, open - 1) == open || loop_head(source, open - 2) == open);
}

/* The tokens of one level of brackets, as far as they are the function's. */
static struct range level_of(const struct source *source, int32_t opener, int32_t start) {
  int32_t end =
      opener == NO_TOKEN ? (int32_t)lexer_tokens(source)->code->len : partner(source, opener);
  return (struct range){MAX(opener + 1, start), end};
}

struct region declarations_region(const struct source *source, uint32_t function,
                                  uint32_t position) {
  int32_t start = find(source, function);
  int32_t inner = find(source, position);
  struct region region = {0};
  for (;; inner = region.block) {
    region.block = opener_of(source, inner);
    region.is_apart = region.is_apart || is_loop_head(source, region.block);
    for (int32_t i = level_of(source, region.block, start).first; i < inner; i = skip(source, i)) {
      int32_t head = loop_head(source, i);
      region.is_apart =
          region.is_apart || (head != NO_TOKEN && !is(source, skip(source, head), "{"));
    }
    if (region.block < start || is(source, region.block, "{"))
      return region;
  }
}

/* A search outwards from one token. The first declaration of a name is the one in scope. */
struct search {
  const struct source *source;
  int32_t position;
  GHashTable *met;
  GPtrArray *pending, *in_transit;
  bool is_in_loop_pattern;
};

static void meet(struct search *search, int32_t index, bool is_pending) {
  gpointer name = name_at(search->source, index);
  if (g_hash_table_add(search->met, name) && (is_pending || search->is_in_loop_pattern))
    g_ptr_array_add(is_pending ? search->pending : search->in_transit, name);
}

/* A name or a pattern, whose initializer ends before `end`. That runs first, and then the pattern
 * from left to right. */
static void meet_target(struct search *search, int32_t target, int32_t end) {
  const struct source *source = search->source;
  int32_t after = skip(source, target);
  for (int32_t i = target; i < after; i++) {
    if (is(source, i, "=")) /* a default */
      i = expression_from(source, i + 1).end - 1;
    else if (is_name(source, i) && (i == target || !is(source, i + 1, ":"))) {
      int32_t done =
          is(source, i + 1, "=") && i > target ? expression_from(source, i + 2).end : i + 1;
      meet(search, i, search->position < (search->position < after ? MIN(done, after) : end));
    }
  }
}

/* Returns the token after it. */
static int32_t meet_declaration(struct search *search, int32_t keyword, int32_t level_end) {
  const struct source *source = search->source;
  int32_t end = keyword;
  do {
    int32_t target = end + 1;
    end = skip(source, target);
    bool is_iterated = IS_ANY(source, end, "of", "in");
    search->is_in_loop_pattern =
        is_iterated && search->position >= target && search->position < end;
    /* Each pass of such a loop starts at the end of its pattern. */
    if (search->is_in_loop_pattern && search->position == end - 1)
      search->position = target - 1;
    if (is_iterated)
      end = level_end;
    else if (is(source, end, "="))
      end = expression_from(source, end + 1).end;
    meet_target(search, target, end);
    search->is_in_loop_pattern = false;
  } while (is(source, end, ","));
  return end;
}

static bool declares(const struct source *source, int32_t index) {
  return IS_ANY(source, index, "let", "const") && !is(source, index - 1, ".") &&
         (is_name(source, index + 1) || IS_ANY(source, index + 1, "{", "["));
}

static void meet_class(struct search *search, int32_t keyword, int32_t level_end) {
  const struct source *source = search->source;
  int32_t body = keyword;
  while (body < level_end && !is(source, body, "{"))
    body = skip(source, body);
  if (starts_statement(source, keyword) && is_name(source, keyword + 1))
    meet(search, keyword + 1, search->position < skip(source, body));
}

/* The variables of a loop or a `catch` whose body holds the token `inner`. */
static void meet_head_of_body(struct search *search, struct range level, int32_t inner) {
  const struct source *source = search->source;
  for (int32_t i = level.first; i < inner; i = skip(source, i)) {
    int32_t head = is(source, i, "catch") && is(source, i + 1, "(") ? i + 1 : loop_head(source, i);
    int32_t end = head == NO_TOKEN ? inner + 1 : skip(source, head);
    while (end < inner && !IS_ANY(source, end, ";", "{"))
      end = skip(source, end);
    if (end != inner)
      continue;
    if (declares(source, head + 1))
      meet_declaration(search, head + 1, partner(source, head));
    else if (is(source, i, "catch"))
      meet_target(search, head + 1, head);
  }
}

void declarations_pending(const struct source *source, uint32_t function, uint32_t position,
                          GPtrArray *pending, GPtrArray *in_transit) {
  g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
  struct search search = {source, find(source, position), met, pending, in_transit, false};
  int32_t start = find(source, function);
  for (int32_t inner = search.position; inner != NO_TOKEN;) {
    int32_t opener = opener_of(source, inner);
    if (opener < start && function != 0)
      return;
    struct range level = level_of(source, opener, start);
    meet_head_of_body(&search, level, inner);
    for (int32_t i = level.first; i < level.end;) {
      if (is(source, i, "class"))
        meet_class(&search, i, level.end);
      i = declares(source, i) ? meet_declaration(&search, i, level.end) : skip(source, i);
    }
    inner = opener;
  }
}
