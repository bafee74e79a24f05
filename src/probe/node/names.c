#include "probe/node/names.h"

#include <netdb.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

struct names {
  GPtrArray *servers; /* their handles */
};

void names_start(void) {
  isolate->names = g_new(struct names, 1);
  isolate->names->servers = g_ptr_array_new();
}

GString *names_compose(const char *name, const char *detail) {
  return g_string_append(g_string_append_c(g_string_new(name), '\0'), detail);
}

struct address {
  char whole[sizeof(struct sockaddr_un) + 16];
  char brief[sizeof(struct sockaddr_un)]; /* `:3000`, or a file's name */
};

static int descriptor_of(const uv_handle_t *handle) {
  int fd = -1;
  uv_fileno(handle, &fd);
  return fd;
}

static struct address address_of(const uv_handle_t *socket, bool is_peers) {
  struct sockaddr_storage raw = {0};
  socklen_t size = sizeof raw;
  struct address address = {"", ""};
  char host[INET6_ADDRSTRLEN];
  char port[8];
  if ((is_peers ? getpeername : getsockname)(descriptor_of(socket), (struct sockaddr *)&raw, &size))
    return address;
  if (raw.ss_family == AF_UNIX) {
    const char *path = ((struct sockaddr_un *)&raw)->sun_path;
    g_strlcpy(address.whole, path, sizeof address.whole);
    g_strlcpy(address.brief, strrchr(path, '/') ? strrchr(path, '/') + 1 : path,
              sizeof address.brief);
  } else if (getnameinfo((struct sockaddr *)&raw, size, host, sizeof host, port, sizeof port,
                         NI_NUMERICHOST | NI_NUMERICSERV) == 0) {
    const char *plain = g_str_has_prefix(host, "::ffff:") ? host + strlen("::ffff:") : host;
    g_snprintf(address.whole, sizeof address.whole, strchr(plain, ':') ? "[%s]:%s" : "%s:%s", plain,
               port);
    g_snprintf(address.brief, sizeof address.brief, ":%s", port);
  }
  return address;
}

char *names_peer_of(const uv_handle_t *socket) {
  return g_strdup(address_of(socket, true).whole);
}

static GString *compose(const char *sort, const char *which, const char *relation,
                        const char *other) {
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%s %s%c%s%s", sort, which, '\0', *other ? relation : "", other);
  return text;
}

static bool is_served(const struct address *own) {
  const GPtrArray *servers = isolate->names->servers;
  for (guint i = 0; *own->brief && i < servers->len; i++)
    if (g_str_equal(address_of(servers->pdata[i], false).brief, own->brief))
      return true;
  return false;
}

static GString *name_socket(const struct resource *resource, uint32_t *flags) {
  struct address own = address_of(resource->handle, false);
  if (g_str_has_suffix(resource->type, "SERVERWRAP")) {
    g_ptr_array_add(isolate->names->servers, resource->handle);
    return compose("server", own.brief, "listening on ", own.whole);
  }
  if (resource->handle->type == UV_UDP)
    return compose("UDP socket", own.brief, "bound to ", own.whole);
  struct address peer = address_of(resource->handle, true);
  *flags = is_served(&own) ? NAME_OF_ACCEPTED : 0;
  if (*flags)
    return compose("connection on", own.brief, "accepted by that server from ", peer.whole);
  return *peer.whole ? compose("socket to", peer.whole, "", "") : NULL;
}

static GString *name_watcher(uv_handle_t *handle) {
  char path[PATH_MAX] = "";
  size_t size = sizeof path;
  if (handle->type == UV_FS_EVENT)
    uv_fs_event_getpath((uv_fs_event_t *)handle, path, &size);
  else
    uv_fs_poll_getpath((uv_fs_poll_t *)handle, path, &size);
  g_autofree char *base = g_path_get_basename(path);
  return compose("watch", base, "for changes to ", path);
}

static GString *name_child(const uv_process_t *child) {
  g_autofree char *pid = g_strdup_printf("%d", child->pid);
  g_autofree char *path = g_strdup_printf("/proc/%d/exe", child->pid);
  g_autofree char *program = g_file_read_link(path, NULL);
  g_autofree char *base = program ? g_path_get_basename(program) : g_strdup("process");
  return compose("child", base, "process ", pid);
}

static GString *name_of(const struct resource *resource, uint32_t *flags) {
  uv_handle_t *handle = resource->handle;
  /* libuv reopens a terminal under another descriptor. */
  if (descriptor_of(handle) == STDIN_FILENO || handle->type == UV_TTY)
    return names_compose(NAME_OF_INPUT, "");
  switch (handle->type) {
  case UV_TCP:
  case UV_NAMED_PIPE:
  case UV_UDP:
    return name_socket(resource, flags);
  case UV_FS_EVENT:
  case UV_FS_POLL:
    return name_watcher(handle);
  case UV_PROCESS:
    return name_child((uv_process_t *)handle);
  default:
    return NULL;
  }
}

void names_name_handle(struct resource *resource) {
  uint32_t flags = 0;
  GString *name = name_of(resource, &flags);
  resources_name(resource, name, flags);
}

void names_forget(const struct resource *resource) {
  g_ptr_array_remove_fast(isolate->names->servers, resource->handle);
}

/* Of a request to connect, or of its error. NULL if it has none. */
static char *target_of(napi_value object) {
  g_autofree char *host = js_string(js_peek(object, "address"));
  uint64_t port = js_id(js_peek(object, "port"));
  if (!*host)
    return NULL;
  return port ? g_strdup_printf(strchr(host, ':') ? "[%s]:%u" : "%s:%u", host, (unsigned)port)
              : g_path_get_basename(host);
}

void names_name_connect(struct resource *resource, napi_value request) {
  g_autofree char *target = target_of(request);
  if (target)
    resources_name(resource, compose("connect to", target, "", ""), 0);
}

void names_note_stream_error(uint32_t id, napi_value tick) {
  napi_value error = js_peek(js_get_named(tick, "args"), "1");
  napi_value of_first_address = js_peek(js_peek(error, "errors"), "0");
  error = js_is(of_first_address, napi_object) ? of_first_address : error;
  g_autofree char *call = js_string(js_peek(error, "syscall"));
  g_autofree char *target = g_str_equal(call, "connect") ? target_of(error) : NULL;
  double status = js_number(js_peek(error, "errno"));
  if (target && status < 0 && status > INT_MIN)
    record_result(id, call, target, (int)status);
}
