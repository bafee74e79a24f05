/* For a subcommand that follows the whole run, and then writes one file. */
#ifndef CLI_DOCUMENT_H
#define CLI_DOCUMENT_H

#include "cli/destination.h"

struct document_format {
  struct format file;
  void (*write)(struct document *, const struct loop *, const struct export_options *);
  uint32_t default_steps;
};

/* Returns the exit status. */
int document_write(const struct options *options, const struct target *target,
                   const struct document_format *format);

#endif
