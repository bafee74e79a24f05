/* Node, running a script. */
#include "base/failure.h"
#include "runtime/installation.h"
#include "runtime/runtime.h"
#include "trace/event.h"

#include <stdlib.h>

#define PROBE "probe-node.so"
#define PRELOADS "src/probe/node"

static bool is_available(const struct runtime_options *options, GError **error) {
  g_autofree char *node = g_find_program_in_path(runtime_node(options));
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

static void require_by_argument(struct command *command, char **modules) {
  for (; *modules; modules++) {
    g_autofree char *real_path = realpath(*modules, NULL); /* by which it knows itself */
    g_autofree char *option = g_strconcat("--require=", real_path ? real_path : *modules, NULL);
    g_strv_builder_add(command->arguments, option);
  }
}

static char *options_to_require(char **modules) {
  GString *options = g_string_new(NULL);
  for (; *modules; modules++) {
    g_autoptr(GString) path = g_string_new(*modules);
    g_string_replace(path, "\\", "\\\\", 0);
    g_string_replace(path, "\"", "\\\"", 0);
    g_string_append_printf(options, "%s--require \"%s\"", options->len ? " " : "", path->str);
  }
  return g_string_free(options, false);
}

/* Ours must come before the user's. */
static void require_by_variable(struct command *command, char **modules) {
  g_autofree char *options = options_to_require(modules);
  command_extend(command, "NODE_OPTIONS", options, true, " ");
}

static char *option_for_children(void) {
  g_autofree char *preload = installation_data_file(PRELOADS, "preload.cjs");
  return options_to_require((char *[]){preload, NULL});
}

static void require_ours(struct command *command, const struct invocation *invocation) {
  g_autofree char *preload = installation_data_file(PRELOADS, "preload.cjs");
  g_autofree char *dom = installation_data_file(PRELOADS, "dom.cjs");
  g_autofree char *packages = invocation->jsdom ? g_path_get_dirname(invocation->jsdom) : NULL;
  if (packages)
    command_extend(command, "NODE_PATH", packages, true, ":");
  /* jsdom is loaded before watching begins, and makes its window after that. */
  char *with_dom[] = {(char *)invocation->jsdom, preload, dom, NULL};
  char *alone[] = {preload, NULL};
  (must_leave_node_options(invocation->options) ? require_by_argument : require_by_variable)(
      command, packages ? with_dom : alone);
}

static void compose(struct command *command, const struct invocation *invocation) {
  const struct runtime_options *options = invocation->options;
  g_strv_builder_add(command->arguments, runtime_node(options));
  require_ours(command, invocation);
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
    {.type = ORIGIN_SIGNAL, .words = "signal"},
    {.type = "FSEVENTWRAP", .words = "file watch"},
    {.type = "STATWATCHER", .words = "file watch"},
    {.type = "TCPCONNECTWRAP", .words = "connect"},
    {.type = "PIPECONNECTWRAP", .words = "connect"},
    {.type = "WRITEWRAP", .words = "write"},
    {.type = "SHUTDOWNWRAP", .words = "shutdown"},
    {.type = "UDPSENDWRAP", .words = "send"},
    {.type = "QUERYWRAP", .words = "DNS query"},
    {.type = "GETADDRINFOREQWRAP", .words = "lookup"},
    {.type = "ADDONWORK", .words = "addon's work"},
    {.type = ORIGIN_SERVER_CLOSE, .words = "server.close's callback"},
    {.type = "ZLIB", .words = "zlib"},
    {.type = "HTTPINCOMINGMESSAGE", .words = "HTTP parser"},
    {.type = "HTTPCLIENTREQUEST", .words = "HTTP parser"},
    {0},
};

const struct runtime node_runtime = {
    .probe = PROBE,
    .is_available = is_available,
    .compose = compose,
    .option_for_children = option_for_children,
    .can_have_dom = true,
    .own_code = "Node's own code",
    .resource_types = resource_types,
};
