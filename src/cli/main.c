#include "cli/commands.h"

#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <unistd.h>

static bool names_course(const struct options *options) {
  if (options->command != COMMAND_VIEW || options->is_command)
    return options->command == COMMAND_DEMOS;
  return options->target ? g_file_test(options->target, G_FILE_TEST_IS_DIR) : !options->code;
}

static int run(const struct options *options) {
  static int (*const commands[COMMAND_COUNT])(const struct options *, const struct target *) = {
      [COMMAND_VIEW] = command_print,      [COMMAND_PRINT] = command_print,
      [COMMAND_RECORD] = command_record,   [COMMAND_CAST] = command_cast,
      [COMMAND_HANDOUT] = command_handout, [COMMAND_PAGE] = command_page,
      [COMMAND_REPORT] = command_report};
  bool opens_viewer = options->command == COMMAND_VIEW && isatty(STDOUT_FILENO) && !options->json &&
                      !options->beats && !options->export.queues;
  if (names_course(options))
    return opens_viewer ? command_view(options, NULL) : command_demos(options->target);

  g_autoptr(GError) error = NULL;
  struct target *target = options->code
                              ? target_from_code(options->code, options->arguments)
                              : (options->is_command ? target_from_command : target_resolve)(
                                    options->target, options->arguments, &error);
  if (error)
    return complain("%s", error->message);
  if (opens_viewer)
    return command_view(options, target);
  int status = commands[options->command](options, target);
  target_free(target);
  return status;
}

/* Otherwise the next file to be opened would be taken for one. Writing to them still fails. */
static void reserve_closed_standard_descriptors(void) {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
    if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
      exit(STATUS_FAILED);
}

int main(int argc, char **argv) {
  reserve_closed_standard_descriptors();
  setlocale(LC_CTYPE, "");
  /* A reader that has gone and a full file are reported where the write fails. */
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);

  struct options options;
  g_autoptr(GError) error = NULL;
  int status = STATUS_SHOWN;
  if (!options_parse(argc, argv, &options, &error)) {
    complain("%s\nTry `loopscope --help`.", error->message);
    status = STATUS_USAGE;
  } else if (options.wants_help) {
    options_print_help(options.command);
  } else if (options.wants_version) {
    puts(PACKAGE_STRING);
  } else {
    status = run(&options);
  }
  options_clear(&options);
  return status;
}
