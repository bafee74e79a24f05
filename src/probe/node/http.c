#include "probe/node/http.h"

#include "probe/node/names.h"
#include "probe/node/primitives.h"
#include "probe/node/secrets.h"
#include "probe/node/wraps.h"

#include <string.h>

enum { LONGEST_METHOD = 16, LONGEST_URL = 160, MOST_CONNECTING = 256 };

/* A socket gets a new handle for each address that it tries. */
struct connecting {
  napi_value socket;
  char *title;
};

static struct resource *connection_of(napi_value socket) {
  return wraps_open_of_object(js_call_preload("handleOf", 1, &socket));
}

/* A proxy is asked for a whole URL. If that was cut, its `@` may have been lost. */
static void remove_query_and_credentials(GString *title) {
  g_string_truncate(title, strcspn(title->str, "?#"));
  const char *url = strchr(title->str, ' ') + 1;
  const char *host = *url == '/' ? NULL : strstr(url, "://");
  if (!host)
    return;
  host += strlen("://");
  gssize length = (gssize)strcspn(host, "/");
  const char *at = g_strrstr_len(host, length, "@");
  if (at || (!host[length] && g_str_has_suffix(host, "...")))
    g_string_erase(title, host - title->str, at ? at + 1 - host : length);
}

static GString *compose(const char *title, const struct resource *connection, bool is_served) {
  g_autoptr(GString) name = g_string_new(title);
  remove_query_and_credentials(name);
  g_autofree char *peer = connection ? names_peer_of(connection->handle) : g_strdup("");
  g_autofree char *detail = g_strconcat(is_served ? "a request" : "a request sent",
                                        *peer ? is_served ? " from " : " to " : NULL, peer, NULL);
  GString *text = names_compose(name->str, detail);
  return g_str_equal(title, name->str) ? text : g_string_append(g_string_append_c(text, 0), title);
}

static bool is_connecting(napi_value socket) {
  return js_is_true(js_peek(socket, "connecting"));
}

static void forget(struct connecting *request) {
  js_release(&request->socket);
  g_free(request->title);
  g_free(request);
}

void http_begin(napi_value socket, napi_value method, napi_value url, bool is_served) {
  if (!js_is(method, napi_string) || !js_is(url, napi_string))
    return;
  secrets_refresh();
  g_autoptr(GString) title = g_string_new(NULL);
  primitives_write_bare(title, method, LONGEST_METHOD);
  primitives_write_bare(g_string_append_c(title, ' '), url, LONGEST_URL);
  struct resource *connection = connection_of(socket);
  GString *name = compose(title->str, connection, is_served);
  if (is_served && recorder_running())
    record_name(recorder_running(), NAME_OF_REQUEST | NAME_OF_STEP, name);
  if (connection)
    resources_name(connection, name, NAME_OF_REQUEST | (is_served ? NAME_OF_ACCEPTED : 0));
  else
    g_string_free(name, true);
  if (is_served || !is_connecting(socket))
    return;
  struct connecting request = {js_keep(socket), g_strdup(title->str)};
  g_queue_push_tail(&isolate->connecting, g_memdup2(&request, sizeof request));
  if (isolate->connecting.length > MOST_CONNECTING)
    forget(g_queue_pop_head(&isolate->connecting));
}

void http_end(napi_value socket) {
  struct resource *connection = connection_of(socket);
  if (connection)
    names_name_handle(connection);
}

void http_catch_up(void) {
  for (guint left = isolate->connecting.length; left > 0; left--) {
    struct connecting *request = g_queue_pop_head(&isolate->connecting);
    napi_value socket = request->socket;
    if (is_connecting(socket)) {
      g_queue_push_tail(&isolate->connecting, request);
      continue;
    }
    struct resource *connection = connection_of(socket);
    if (connection)
      resources_name(connection, compose(request->title, connection, false), NAME_OF_REQUEST);
    forget(request);
  }
}
