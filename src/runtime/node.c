/* Node, running a script. */
#include "base/failure.h"
#include "runtime/installation.h"
#include "runtime/runtime.h"

#include <stdlib.h>

#define PROBE "probe-node.so"

static const char *node_of(const struct runtime_options *options) {
  return options->node ? options->node : "node";
}

static bool is_available(const struct runtime_options *options, GError **error) {
  g_autofree char *node = g_find_program_in_path(node_of(options));
  if (!node && options->node)
    return fail(error, "cannot run Node as %s: there is no such program", options->node);
  if (!node)
    return fail(error, "cannot find `node` on PATH. Install Node 18 or later, or name it with "
                       "--node; the C demos, such as demo:c-phases, need no Node");
  g_autofree char *probe = installation_built_file(PROBE);
  return g_file_test(probe, G_FILE_TEST_EXISTS) ||
         fail(error, "this loopscope was built without Node's headers, so it cannot watch Node: "
                     "build it again now that Node is installed");
}

/* Node takes NODE_OPTIONS from an env file only if the variable is not set. */
static bool must_leave_node_options(const struct runtime_options *options) {
  for (char **option = options->node_options; option && *option; option++)
    if (g_str_has_prefix(*option, "--env-file"))
      return !g_getenv("NODE_OPTIONS");
  return false;
}

static void require_by_argument(struct command *command, const char *preload) {
  g_autofree char *real_path = realpath(preload, NULL); /* by which it knows itself */
  g_autofree char *option = g_strconcat("--require=", real_path ? real_path : preload, NULL);
  g_strv_builder_add(command->arguments, option);
}

/* Our preload must come before the user's. */
static void require_by_variable(struct command *command, const char *preload) {
  g_autoptr(GString) option = g_string_new(preload);
  g_string_replace(option, "\\", "\\\\", 0);
  g_string_replace(option, "\"", "\\\"", 0);
  g_string_append_c(g_string_prepend(option, "--require \""), '"');
  command_extend(command, "NODE_OPTIONS", option->str, true, " ");
}

static void compose(struct command *command, const struct invocation *invocation) {
  const struct runtime_options *options = invocation->options;
  g_autofree char *preload = installation_preload();
  g_strv_builder_add(command->arguments, node_of(options));
  (must_leave_node_options(options) ? require_by_argument : require_by_variable)(command, preload);
  if (options->node_options)
    g_strv_builder_addv(command->arguments, (const char **)options->node_options);
  if (invocation->code)
    g_strv_builder_add_many(command->arguments, "-e", invocation->code,
                            *invocation->arguments ? "--" : NULL, NULL);
  else
    g_strv_builder_add(command->arguments, invocation->path ? invocation->path : "-");
  g_strv_builder_addv(command->arguments, (const char **)invocation->arguments);
}

static const struct resource_type resource_types[] = {
    {.type = "TCPSERVERWRAP", .words = "server"},
    {.type = "PIPESERVERWRAP", .words = "server"},
    {.type = "TCPWRAP", .words = "socket"},
    {.type = "TLSWRAP", .words = "TLS socket"},
    {.type = "UDPWRAP", .words = "UDP socket"},
    {.type = "PIPEWRAP", .words = "pipe"},
    {.type = "TTYWRAP", .words = "terminal"},
    {.type = "PROCESSWRAP", .words = "child process", .prints_by_itself = true},
    {.type = "WORKER", .words = "worker", .prints_by_itself = true},
    {.type = "MESSAGEPORT", .words = "message port"},
    {.type = "SIGNALWRAP", .words = "signal"},
    {.type = "FSEVENTWRAP", .words = "file watch"},
    {.type = "STATWATCHER", .words = "file watch"},
    {.type = "TCPCONNECTWRAP", .words = "connect"},
    {.type = "PIPECONNECTWRAP", .words = "connect"},
    {.type = "WRITEWRAP", .words = "write"},
    {.type = "SHUTDOWNWRAP", .words = "shutdown"},
    {.type = "UDPSENDWRAP", .words = "send"},
    {.type = "QUERYWRAP", .words = "DNS query"},
    {.type = "GETADDRINFOREQWRAP", .words = "lookup"},
    {.type = "ZLIB", .words = "zlib"},
    {.type = "HTTPINCOMINGMESSAGE", .words = "HTTP parser"},
    {.type = "HTTPCLIENTREQUEST", .words = "HTTP parser"},
    {0},
};

const struct runtime node_runtime = {
    .probe = PROBE,
    .is_available = is_available,
    .compose = compose,
    .runs_source = true,
    .own_code = "Node's own code",
    .resource_types = resource_types,
};
