#include "source/mapped.h"

#include "source/scan.h"
#include "source/syntax.h"

enum {
  MOST_MAPPINGS_TRIED = 2000,
  MOST_TOKENS_TRIED = 50000,
  FEWEST_WORDS_TO_JUDGE = 4,
  MAPPINGS_OF_A_HELPER = 16
};

static bool is_in_word(char character) {
  return g_ascii_isalnum(character) || character == '_' || character == '$' || (character & 0x80);
}

static size_t word_length(const char *at) {
  size_t length = 0;
  while (is_in_word(at[length]))
    length++;
  return length;
}

static const struct source *source_of(const struct mapped *mapped, const struct mapping *mapping) {
  return mapping && mapping->original != MAPS_TO_NOTHING ? mapped->sources->pdata[mapping->original]
                                                         : NULL;
}

static uint32_t shift_of(const struct mapped *mapped, uint32_t line) {
  return line == 0 ? mapped->wrapper_columns : 0;
}

static const char *generated_at(const struct mapped *mapped, const struct mapping *mapping) {
  return mapped->generated->text +
         source_offset(mapped->generated, mapping->line + 1,
                       mapping->column + shift_of(mapped, mapping->line) + 1);
}

static const char *original_at(const struct source *source, const struct mapping *mapping) {
  return source->text +
         source_offset(source, mapping->original_line + 1, mapping->original_column + 1);
}

static const struct mapping *mapping_at(const struct mapped *mapped, uint32_t line,
                                        uint32_t column) {
  uint32_t shift = shift_of(mapped, line - 1);
  return column > shift ? source_map_find(mapped->map, line - 1, column - 1 - shift) : NULL;
}

static uint32_t columns_to_bracket(const char *at) {
  uint32_t length = 0;
  while (g_ascii_isalnum(at[length]) || (at[length] && strchr("_$* ", at[length])))
    length++;
  return at[length] == '(' ? length : 0;
}

static bool is_same_place(const struct mapping *a, const struct mapping *b) {
  return a->line == b->line && a->original == b->original && a->original_line == b->original_line &&
         a->original_column == b->original_column;
}

/* Babel puts each of its helpers on one line, and maps all of that to wherever it had come to. */
static bool is_helper(const struct mapped *mapped, const struct mapping *mapping) {
  const struct mapping *all = (const struct mapping *)mapped->map->mappings->data;
  const struct mapping *first = mapping;
  const struct mapping *end = mapping + 1;
  while (end - first < MAPPINGS_OF_A_HELPER && first > all && is_same_place(first - 1, mapping))
    first--;
  while (end - first < MAPPINGS_OF_A_HELPER && end < all + mapped->map->mappings->len &&
         is_same_place(end, mapping))
    end++;
  return end - first == MAPPINGS_OF_A_HELPER;
}

struct origin_of_code mapped_find(const struct mapped *mapped, uint32_t line, uint32_t column) {
  const struct mapping *mapping = mapping_at(mapped, line, column);
  if (!mapping || is_helper(mapped, mapping))
    return (struct origin_of_code){.original = MAPS_TO_NOTHING};
  /* A coarse map leaves the rest of the way to be found in text that was copied. */
  const struct source *source = source_of(mapped, mapping);
  uint32_t beyond = column - 1 - shift_of(mapped, line - 1) - mapping->column;
  bool is_copied =
      source && strncmp(generated_at(mapped, mapping), original_at(source, mapping), beyond) == 0;
  struct origin_of_code origin = {mapping->original, mapping->original_line + 1,
                                  mapping->original_column + 1 + (is_copied ? beyond : 0)};
  /* V8 has a function start at its parameters, which a map may count as part of its name. */
  if (source && mapped->generated->text[source_offset(mapped->generated, line, column)] == '(')
    origin.column +=
        columns_to_bracket(source->text + source_offset(source, origin.line, origin.column));
  return origin;
}

static bool lies_within(const struct source *source, uint32_t line, uint32_t column) {
  uint32_t length = 0;
  if (line < source_line_count(source))
    source_line(source, line + 1, &length);
  return line <= source_line_count(source) && column <= length + 1;
}

static bool splits_word(const struct source *source, const char *at) {
  return at > source->text && is_in_word(at[-1]) && is_in_word(*at);
}

static bool starts_with_word(const char *at, const char *word, size_t length) {
  return word_length(at) == length && memcmp(at, word, length) == 0;
}

struct verdict {
  uint32_t tried, misplaced, words, agreeing;
  GHashTable *places; /* in the originals: all of a compiler's helper may be mapped to one */
};

static void try_mapping(const struct mapped *mapped, const struct mapping *mapping,
                        struct verdict *verdict) {
  const struct source *source = source_of(mapped, mapping);
  if (!source || !g_hash_table_add(verdict->places, (gpointer)original_at(source, mapping)))
    return;
  const char *generated = generated_at(mapped, mapping);
  const char *original = original_at(source, mapping);
  const char *name = mapping->name >= 0 ? mapped->map->names->pdata[mapping->name] : "";
  bool is_word = is_in_word(*generated) && !splits_word(mapped->generated, generated);
  verdict->tried++;
  verdict->misplaced += !lies_within(source, mapping->original_line, mapping->original_column) ||
                        !lies_within(mapped->generated, mapping->line, mapping->column) ||
                        splits_word(source, original) != splits_word(mapped->generated, generated);
  verdict->words += is_word;
  verdict->agreeing += is_word && (starts_with_word(original, generated, word_length(generated)) ||
                                   (*name && starts_with_word(original, name, strlen(name))));
}

/* No compiler is exact, so a few mappings may be off, and many words are its own. */
bool mapped_is_consistent(const struct mapped *mapped, bool is_suspect) {
  const GArray *mappings = mapped->map->mappings;
  g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
  struct verdict verdict = {.places = places};
  for (guint i = 0; i < mappings->len; i += 1 + mappings->len / MOST_MAPPINGS_TRIED)
    try_mapping(mapped, &g_array_index(mappings, struct mapping, i), &verdict);
  return verdict.misplaced <= (is_suspect ? 0 : verdict.tried / 12) &&
         (verdict.words < FEWEST_WORDS_TO_JUDGE || verdict.agreeing * 3 >= verdict.words);
}

/* What the name at this token was in the user's source; or NULL if it was none. */
static char *original_name(const struct mapped *mapped, int32_t index) {
  const struct source *generated = mapped->generated;
  const struct token *token = token_at(generated, index);
  const char *own = generated->text + token->offset;
  uint32_t line = source_line_at(generated, token->offset);
  uint32_t column = source_column_at(generated, token->offset);
  const struct mapping *mapping = mapping_at(mapped, line, column);
  const struct source *source = source_of(mapped, mapping);
  if (!source)
    return NULL;
  struct origin_of_code origin = mapped_find(mapped, line, column);
  const char *word = source->text + source_offset(source, origin.line, origin.column);
  size_t length = word_length(word);
  /* An import becomes a member of an object of the compiler's. */
  bool is_import =
      is(generated, index + 1, ".") && token->length != length &&
      starts_with_word(generated->text + token_at(generated, index + 2)->offset, word, length);
  bool is_named = mapping->name >= 0 && generated_at(mapped, mapping) == own &&
                  starts_with_word(word, mapped->map->names->pdata[mapping->name],
                                   strlen(mapped->map->names->pdata[mapping->name]));
  bool is_numbered = length <= token->length && memcmp(word, own, length) == 0 &&
                     length + strspn(own + length, "_$0123456789") >= token->length;
  return length > 0 && !is_import && (is_named || is_numbered) ? g_strndup(word, length) : NULL;
}

static bool declares_function(const struct source *source, int32_t index) {
  if (is(source, index - 1, "function") || is(source, index - 1, "class") ||
      (is(source, index - 1, "*") && is(source, index - 2, "function")))
    return true;
  int32_t value = index + 2 + is(source, index + 2, "async");
  return is(source, index + 1, "=") && !is(source, index - 1, ".") &&
         (is(source, value, "function") || is(source, value, "class") ||
          is(source, skip(source, value), "=>"));
}

/* NULL if the offset has none. */
static const struct source *find_original(const struct mapped *mapped, uint32_t *offset) {
  struct origin_of_code origin = mapped_find(mapped, source_line_at(mapped->generated, *offset),
                                             source_column_at(mapped->generated, *offset));
  const struct source *source =
      origin.original >= 0 ? mapped->sources->pdata[origin.original] : NULL;
  *offset = source ? source_offset(source, origin.line, origin.column) : 0;
  return source;
}

/* The token before this one, or before the group that it closes. */
static int32_t back(const struct source *source, int32_t index) {
  int32_t partner = token_at(source, index)->partner;
  return partner != NO_TOKEN && partner < index ? partner - 1 : index - 1;
}

static char *text_of_name(const struct source *source, int32_t index) {
  const struct token *token = token_at(source, index);
  return g_strndup(source->text + token->offset, is_name(source, index) ? token->length : 0);
}

/* `index` is that of its first word, or of its parameters. */
static char *name_of_function(const struct source *source, int32_t index) {
  index += is(source, index, "async");
  int32_t name = is(source, index, "(") ? index - 1 : index + 1 + is(source, index + 1, "*");
  bool is_named = is(source, name - 1 - is(source, name - 1, "*"), "function");
  return text_of_name(source, is_named ? name : NO_TOKEN);
}

/* Of the nearest async function or method, if that is around the token. */
static char *name_of_async_around(const struct source *source, int32_t inside) {
  int32_t index = inside;
  for (int tried = 0; index >= 0 && tried < MOST_TOKENS_TRIED;
       tried++, index = back(source, index)) {
    if (!is(source, index, "async"))
      continue;
    int32_t name = index + 1 + is(source, index + 1, "function");
    int32_t body = name;
    while (body <= inside && !is(source, body, "{"))
      body = skip(source, body);
    bool is_around = is(source, name + 1, "(") && skip(source, body) > inside;
    return text_of_name(source, is_around ? name : NO_TOKEN);
  }
  return g_strdup("");
}

/* A minifier drops the name of a function expression that does not use it. For an old target, the
 * body of an async function is moved into a generator, or a state machine, that has none. */
static char *dropped_name(const struct mapped *mapped, uint32_t offset) {
  const struct source *generated = mapped->generated;
  int32_t index = find(generated, offset);
  uint32_t start = offset;
  bool is_start = is(generated, index, "(") && is(generated, index - 1, "function");
  bool starts_arrow = is(generated, skip(generated, index + is(generated, index, "async")), "=>");
  if (starts_arrow || (!is_start && !syntax_enclosing_function(generated, offset, &start)))
    return g_strdup("");
  int32_t keyword = find(generated, start);
  const char *parameter = generated->text + token_at(generated, keyword + 2)->offset;
  bool was_moved =
      is(generated, keyword + 1, "*") || (is(generated, keyword, "function") && *parameter == '_');
  start = was_moved ? offset : start;
  const struct source *source = find_original(mapped, &start);
  if (!source)
    return g_strdup("");
  return (was_moved ? name_of_async_around : name_of_function)(source, find(source, start));
}

char *mapped_function_name(const struct mapped *mapped, uint32_t offset, const char *name) {
  const struct source *source = mapped->generated;
  if (!*name)
    return dropped_name(mapped, offset);
  int32_t index = find(source, offset) + 2; /* it may be at `function` */
  for (int tried = 0; index >= 0 && tried < MOST_TOKENS_TRIED; tried++) {
    char *original = is(source, index, name) && declares_function(source, index)
                         ? original_name(mapped, index)
                         : NULL;
    if (original)
      return original;
    index = tried < 2 ? index - 1 : back(source, index);
  }
  return g_strdup(name);
}

/* Parameters and patterns declare names that hold beyond their brackets. */
static bool closes_declaration(const struct source *source, int32_t index, int32_t position) {
  if (is(source, index + 1, "=") || is(source, index + 1, "of"))
    return true;
  int32_t body = index + 1 + is(source, index + 1, "=>");
  return is(source, index, ")") &&
         (is(source, body, "{")
              ? skip(source, body) > position
              : body > index + 1 && expression_from(source, body).end >= position);
}

static char *name_if_variable(const struct mapped *mapped, int32_t index, const char *name) {
  const struct source *source = mapped->generated;
  bool is_key =
      is(source, index + 1, ":") && (is(source, index - 1, "{") || is(source, index - 1, ","));
  return is(source, index, name) && !is(source, index - 1, ".") && !is_key
             ? original_name(mapped, index)
             : NULL;
}

/* A short name is used again in other scopes, so the search passes over groups that are closed. */
char *mapped_variable_name(const struct mapped *mapped, uint32_t offset, const char *name) {
  const struct source *source = mapped->generated;
  int32_t position = find(source, offset);
  char *found = NULL;
  int32_t entered = position; /* nothing is passed over from here on */
  for (int32_t index = position, tried = 0; !found && index >= 0 && tried < MOST_TOKENS_TRIED;
       tried++) {
    found = name_if_variable(mapped, index, name);
    if (index < entered && back(source, index) < index - 1 &&
        closes_declaration(source, index, position))
      entered = back(source, index) + 1;
    index = index >= entered ? index - 1 : back(source, index);
  }
  for (int32_t index = position, tried = 0;
       !found && token_at(source, index)->length && tried < MOST_TOKENS_TRIED; tried++) {
    found = name_if_variable(mapped, index, name);
    index = is(source, index, "{") && !is(source, skip(source, index), "=") ? skip(source, index)
                                                                            : index + 1;
  }
  return found;
}
