#include "cli/options.h"

#include "base/failure.h"
#include "model/findings.h"
#include "session/bounds.h"
#include "view/layout.h"

#include <getopt.h>
#include <string.h>

enum { LARGEST_CAST_SIDE = 1000, HELP_WIDTH = 79 };

static const struct {
  const char *name, *operands, *purpose;
} commands[COMMAND_COUNT] = {
    [COMMAND_VIEW] = {"the viewer"},
    [COMMAND_PRINT] = {"print", "TARGET [ARG...]", "write the steps as text or JSON"},
    [COMMAND_REPORT] = {"report", "TARGET [ARG...]", "say why it stalled, hung or ended early"},
    [COMMAND_RECORD] = {"record", "-o FILE TARGET [ARG...]", "run it and save a recording"},
    [COMMAND_CAST] = {"cast", "-o FILE TARGET [ARG...]", "write an asciicast"},
    [COMMAND_HANDOUT] = {"handout", "-o FILE TARGET [ARG...]", "write a Markdown worksheet"},
    [COMMAND_PAGE] = {"page", "-o FILE TARGET [ARG...]", "write a web page that plays it"},
    [COMMAND_DEMOS] = {"demos", "[DIR]", "list the lessons, ours or a folder's"},
};

#define FOR(command) (1U << COMMAND_##command)
#define FOR_FILMS (FOR(CAST) | FOR(PAGE))
#define FOR_FILES (FOR(RECORD) | FOR_FILMS | FOR(HANDOUT))
#define FOR_RUNS (FOR(VIEW) | FOR(PRINT) | FOR(REPORT) | FOR_FILES)
#define FOR_ALL (FOR_RUNS | FOR(DEMOS))

enum option_name {
  OPTION_EVAL,
  OPTION_EXEC,
  OPTION_OUTPUT,
  OPTION_FORCE,
  OPTION_NODE,
  OPTION_NODE_OPTION,
  OPTION_INCLUDE,
  OPTION_DOM,
  OPTION_LINES,
  OPTION_MAX_STEPS,
  OPTION_SKIP_WAITS,
  OPTION_INTERNAL,
  OPTION_JSON,
  OPTION_FAIL_ON,
  OPTION_QUEUES,
  OPTION_MAX_LISTED,
  OPTION_BEATS,
  OPTION_VALUES,
  OPTION_VIEW,
  OPTION_SPEED,
  OPTION_NO_ANIMATION,
  OPTION_SIZE,
  OPTION_STEPS,
  OPTION_BLANK,
  OPTION_HELP,
  OPTION_VERSION,
  OPTION_COUNT
};

static const struct descriptor {
  const char *name, *value;
  char letter;
  unsigned commands;
  const char *help;
} descriptors[OPTION_COUNT] = {
    [OPTION_EVAL] = {"eval", "CODE", 'e', FOR_RUNS, "run CODE, in place of a TARGET"},
    [OPTION_EXEC] = {"exec", NULL, 0, FOR_RUNS,
                     "TARGET is a command; watch each Node that it starts"},
    [OPTION_OUTPUT] = {"output", "FILE", 'o', FOR_FILES, "the file to write"},
    [OPTION_FORCE] = {"force", NULL, 0, FOR_FILES, "let -o replace a file of another format"},
    [OPTION_NODE] = {"node", "PATH", 0, FOR_RUNS, "the Node to run"},
    [OPTION_NODE_OPTION] = {"node-option", "OPT", 0, FOR_RUNS,
                            "an option for Node; may be repeated"},
    [OPTION_INCLUDE] = {"include", "PACKAGE", 0, FOR_RUNS,
                        "count a package as your code; may be repeated"},
    [OPTION_DOM] = {"dom", NULL, 0, FOR_RUNS, "run a browser's snippet with jsdom's globals"},
    [OPTION_LINES] = {"lines", "N", 0, FOR_RUNS, "line steps for each function (500; 0: none)"},
    [OPTION_MAX_STEPS] = {"max-steps", "N", 0, FOR_RUNS,
                          "end the run (2000000; cast, page 1000; handout 10000)"},
    [OPTION_SKIP_WAITS] = {"skip-waits", NULL, 0, FOR_RUNS,
                           "jump over waits for nothing but a timer"},
    [OPTION_INTERNAL] = {"internal", NULL, 0, FOR_RUNS & ~(FOR(RECORD) | FOR(REPORT)),
                         "show Node's own steps too"},
    [OPTION_JSON] = {"json", NULL, 0, FOR(PRINT) | FOR(REPORT) | FOR(VIEW),
                     "one JSON object a line"},
    [OPTION_FAIL_ON] = {"fail-on", "KIND,...", 0, FOR(REPORT),
                        "exit 4 on a finding of these kinds"},
    [OPTION_QUEUES] = {"queues", NULL, 0, FOR(PRINT) | FOR(VIEW), "the queues after each step"},
    [OPTION_MAX_LISTED] = {"max-listed", "N", 0, FOR(PRINT) | FOR(VIEW),
                           "list so many of each queue (20; in JSON 200)"},
    [OPTION_BEATS] = {"beats", NULL, 0, FOR(PRINT) | FOR(VIEW),
                      "the viewer's sentences, one a line"},
    [OPTION_VALUES] = {"values", NULL, 0, FOR_RUNS, "print values, or let a saved file hold them"},
    [OPTION_VIEW] = {"view", "NAME", 0, FOR_RUNS, LEVEL_NAMES " (the lesson's, or phases)"},
    [OPTION_SPEED] = {"speed", "X", 0, FOR(VIEW) | FOR_FILMS, "speed of play, 0.1 to 100 (1)"},
    [OPTION_NO_ANIMATION] = {"no-animation", NULL, 0, FOR(VIEW),
                             "start the viewer with animation off"},
    [OPTION_SIZE] = {"size", "WxH", 0, FOR_FILMS, "columns and rows (80x24)"},
    [OPTION_STEPS] = {"steps", "A-B", 0, FOR_FILMS, "only steps A to B"},
    [OPTION_BLANK] = {"blank", NULL, 0, FOR(HANDOUT), "leave the answers empty"},
    [OPTION_HELP] = {"help", NULL, 'h', FOR_ALL, "show this text"},
    [OPTION_VERSION] = {"version", NULL, 0, FOR_ALL, "show the version"},
};

static char *spelling_of(const struct descriptor *option) {
  return g_strconcat(option->letter ? (char[]){'-', option->letter, ',', ' ', '\0'} : "", "--",
                     option->name, option->value ? " " : NULL, option->value, NULL);
}

static void print_summary(void) {
  puts("Usage: loopscope [COMMAND] [OPTION...] [TARGET [ARG...]]\n"
       "Runs a program on its real event loop, with your rights, and steps through it.\n"
       "With no TARGET it lists the lessons. With a COMMAND it does this instead:");
  for (int i = COMMAND_PRINT; i < COMMAND_COUNT; i++)
    printf("  %-9s%s\n", commands[i].name, commands[i].purpose);
  fputs("\nTARGET is a .js, .cjs, .mjs, .ts or .c file, - for standard input, a program on\n"
        "the C engine, a recording, demo:NAME, a folder of lessons, or node, npm, npx,\n"
        "pnpm or yarn. What follows it is the program's.\n\n"
        "`loopscope COMMAND --help` explains the options, and `man loopscope` the rest.",
        stdout);
  int column = HELP_WIDTH;
  for (int i = 0; i < OPTION_COUNT; i++) {
    g_autofree char *spelling = spelling_of(&descriptors[i]);
    if (column + (int)strlen("  ") + (int)strlen(spelling) > HELP_WIDTH)
      column = printf("\n") - 1;
    column += printf("  %s", spelling);
  }
  putchar('\n');
}

void options_print_help(enum command_name command) {
  if (command == COMMAND_VIEW) {
    print_summary();
    return;
  }
  printf("Usage: loopscope %s [OPTION...] %s\nTo %s.\n\n", commands[command].name,
         commands[command].operands, commands[command].purpose);
  for (const struct descriptor *each = descriptors; each < descriptors + OPTION_COUNT; each++) {
    g_autofree char *spelling = spelling_of(each);
    if (each->commands & 1U << command)
      printf("  %-20s%s\n", spelling, each->help);
  }
}

static bool parse_count(const char *text, uint32_t least, uint32_t most, uint32_t *count) {
  guint64 number = 0;
  bool is_valid = g_ascii_string_to_unsigned(text, 10, least, most, &number, NULL);
  *count = (uint32_t)number;
  return is_valid;
}

static bool parse_size(const char *text, struct export_options *export) {
  g_auto(GStrv) sides = g_strsplit(text, "x", 2);
  uint32_t width = 0;
  uint32_t height = 0;
  bool is_valid = g_strv_length(sides) == 2 &&
                  parse_count(sides[0], SMALLEST_WIDTH, LARGEST_CAST_SIDE, &width) &&
                  parse_count(sides[1], SMALLEST_HEIGHT, LARGEST_CAST_SIDE, &height);
  export->width = (int)width;
  export->height = (int)height;
  return is_valid;
}

static bool parse_steps(const char *text, struct export_options *export) {
  g_auto(GStrv) ends = g_strsplit(text, "-", 2);
  if (!ends[0] || !parse_count(ends[0], 1, UINT32_MAX, &export->first_step))
    return false;
  const char *last = ends[1] ? ends[1] : ends[0];
  return !*last || parse_count(last, export->first_step, UINT32_MAX, &export->last_step);
}

static bool parse_speed(const char *text, double *speed) {
  char *end;
  *speed = g_ascii_strtod(text, &end);
  return !*end && *speed >= 0.1 && *speed <= 100;
}

/* Returns as take_option does. */
static const char *add_package(const char *name, struct probe_settings *settings) {
  if (!g_regex_match_simple("^(@[^/ ]+/)?[^/ ]+$", name, G_REGEX_RAW, 0))
    return "a package's name";
  g_autofree char *entry = g_strconcat(" ", name, " ", NULL);
  size_t room = sizeof settings->included;
  return g_strlcat(settings->included, entry, room) < room ? NULL : "names of under 8 KiB in all";
}

static bool parse_kinds(const char *text, unsigned *kinds) {
  g_auto(GStrv) names = g_strsplit(text, ",", -1);
  for (char **name = names; *name; name++) {
    enum finding_kind kind = 0;
    while (kind < FINDING_KIND_COUNT && !g_str_equal(g_strstrip(*name), finding_kind_name(kind)))
      kind++;
    *kinds |= 1U << kind;
  }
  return *names && *kinds < 1U << FINDING_KIND_COUNT;
}

/* Returns what the value should have been, or NULL if it is good. */
static const char *take_option(enum option_name name, char *value, struct options *options) {
  struct launch *launch = &options->session.launch;
  struct export_options *export = &options->export;
  bool *const switches[OPTION_COUNT] = {
      [OPTION_SKIP_WAITS] = &launch->probe.skip_waits,
      [OPTION_INTERNAL] = &export->internals,
      [OPTION_EXEC] = &options->is_command,
      [OPTION_FORCE] = &options->forces,
      [OPTION_JSON] = &options->json,
      [OPTION_QUEUES] = &export->queues,
      [OPTION_BEATS] = &options->beats,
      [OPTION_VALUES] = &export->values,
      [OPTION_NO_ANIMATION] = &options->no_animation,
      [OPTION_BLANK] = &export->blank,
      [OPTION_HELP] = &options->wants_help,
      [OPTION_VERSION] = &options->wants_version,
      [OPTION_LINES] = &options->has_lines,
      [OPTION_VIEW] = &options->has_level,
      [OPTION_DOM] = &launch->runtime.has_dom,
  };
  const char **const texts[OPTION_COUNT] = {[OPTION_EVAL] = &options->code,
                                            [OPTION_OUTPUT] = &options->output,
                                            [OPTION_NODE] = &launch->runtime.node};
  if (switches[name])
    *switches[name] = true;
  if (texts[name])
    *texts[name] = value;
  switch (name) {
  case OPTION_NODE_OPTION:
    launch->runtime.node_options[g_strv_length(launch->runtime.node_options)] = value;
    return NULL;
  case OPTION_INCLUDE:
    return add_package(value, &launch->probe);
  case OPTION_LINES:
    return parse_count(value, 0, INT32_MAX, &launch->probe.line_allowance) ? NULL
                                                                           : "a whole number";
  case OPTION_MAX_STEPS:
    return parse_count(value, 1, INT32_MAX, &options->session.max_steps) ? NULL
                                                                         : "a whole number above 0";
  case OPTION_MAX_LISTED:
    return parse_count(value, 1, INT32_MAX, &export->most_listed) ? NULL : "a whole number above 0";
  case OPTION_VIEW:
    return level_parse(value, &export->level) ? NULL : LEVEL_NAMES;
  case OPTION_FAIL_ON:
    return parse_kinds(value, &options->failing_kinds) ? NULL : "some of " FINDING_KIND_NAMES;
  case OPTION_SPEED:
    return parse_speed(value, &export->speed) ? NULL : "a number from 0.1 to 100";
  case OPTION_SIZE:
    return parse_size(value, export) ? NULL : "a size from 24x6 to 1000x1000";
  case OPTION_STEPS:
    return parse_steps(value, export) ? NULL : "a range of steps such as 2-5, 2- or 2";
  default:
    return NULL;
  }
}

enum { FIRST_LONG_CODE = 256 };

/* Reads options as far as the next word that is none, or as -e CODE. Adds each to `given`. */
static bool read_options(int argc, char **argv, struct options *options, unsigned *given,
                         GError **error) {
  struct option long_options[OPTION_COUNT + 1] = {0};
  for (int i = 0; i < OPTION_COUNT; i++)
    long_options[i] = (struct option){descriptors[i].name, descriptors[i].value != NULL, NULL,
                                      FIRST_LONG_CODE + i};
  opterr = 0;
  while (!options->code) {
    const char *word = argv[optind];
    int code = getopt_long(argc, argv, "+:e:o:h", long_options, NULL);
    if (code == -1)
      break;
    if (code == '?' || code == ':')
      return fail(error, code == ':' ? "%s needs a value" : "there is no option %s", word);
    int name = 0;
    while (code != FIRST_LONG_CODE + name && code != descriptors[name].letter)
      name++;
    *given |= 1U << name;
    const char *expected = take_option(name, optarg, options);
    if (expected)
      return fail(error, "--%s needs %s, not '%s'", descriptors[name].name, expected, optarg);
  }
  return true;
}

static bool check_usage(const struct options *options, unsigned given, GError **error) {
  const char *command = commands[options->command].name;
  for (int name = 0; name < OPTION_COUNT; name++)
    if ((given & 1U << name) && !(descriptors[name].commands & 1U << options->command))
      return fail(error, "%s does not take --%s", command, descriptors[name].name);
  if (options->beats && (options->json || options->export.queues))
    return fail(error, "--beats does not go with --%s", options->json ? "json" : "queues");
  if (options->is_command && !options->target)
    return fail(error, "--exec needs a command");
  bool has_target = options->target || options->code;
  if (options->command == COMMAND_DEMOS)
    return !*options->arguments || fail(error, "demos takes one folder at most");
  if ((FOR_FILES & 1U << options->command) && !(options->output && *options->output))
    return fail(error, "%s needs -o FILE, before the TARGET", command);
  return has_target || options->command == COMMAND_VIEW ||
         fail(error, "%s needs a TARGET", command);
}

bool options_parse(int argc, char **argv, struct options *options, GError **error) {
  *options = (struct options){
      .session.launch = {.runtime.node_options = g_new0(char *, argc),
                         .probe.line_allowance = DEFAULT_LINES},
      .export = {.width = 80, .height = 24, .speed = 1, .first_step = 1},
  };
  unsigned given = 0;
  if (!read_options(argc, argv, options, &given, error))
    return false;
  for (int command = COMMAND_PRINT;
       command < COMMAND_COUNT && !options->code && !options->is_command; command++) {
    if (g_strcmp0(argv[optind], commands[command].name) == 0) {
      options->command = command;
      optind++;
      if (!read_options(argc, argv, options, &given, error))
        return false;
      break;
    }
  }
  if (!options->code && optind < argc)
    options->target = argv[optind++];
  options->arguments = argv + optind;
  options->session.counts_internal_steps = options->export.internals;
  options->session.shown_values = options->session.saved_values =
      options->export.values ? KEEPS_VALUES : KEEPS_LESSONS_VALUES;
  return options->wants_help || options->wants_version || check_usage(options, given, error);
}

void options_clear(struct options *options) {
  g_free(options->session.launch.runtime.node_options);
}

struct export_options options_for_export(const struct options *options, const struct loop *loop) {
  struct export_options export = options->export;
  if (!options->has_level)
    export.level = lesson_level(loop->main_source, export.level);
  return export;
}
