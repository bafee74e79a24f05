/* The command line. One table of options serves the parser and --help. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "export/export.h"
#include "session/session.h"

enum command_name {
  COMMAND_VIEW,
  COMMAND_PRINT,
  COMMAND_REPORT,
  COMMAND_RECORD,
  COMMAND_CAST,
  COMMAND_HANDOUT,
  COMMAND_PAGE,
  COMMAND_DEMOS,
  COMMAND_COUNT
};

struct options {
  enum command_name command;
  const char *target, *code; /* at most one of them */
  char **arguments;
  const char *output;
  bool is_command, json, beats, forces, no_animation, wants_help, wants_version, has_lines,
      has_level;
  unsigned failing_kinds; /* of findings, a bit for each */
  struct session_options session;
  struct export_options export;
};

/* False, with the reason, for wrong usage. */
bool options_parse(int argc, char **argv, struct options *options, GError **error);
void options_clear(struct options *options);

/* Those for writing this run: in the view that its lesson asks for, unless another was given. */
struct export_options options_for_export(const struct options *options, const struct loop *loop);

/* Each fits on a screen of 80x24. */
void options_print_help(enum command_name command);

#endif
