#include "driver.h"

#include "runtime/runtimes.h"
#include "session/bounds.h"

static void ignore_change(void *data) {
  (void)data;
}

static void await_whole_run(struct viewer *viewer) {
  while (viewer->session && !session_loop(viewer->session)->has_ended) {
    session_set_cursor(viewer->session, SESSION_NEVER_HOLD);
    uv_run(viewer->uv, UV_RUN_ONCE);
  }
}

static struct viewer *open_target(struct target *target, int width, int height) {
  struct viewer *viewer = g_new(struct viewer, 1);
  *viewer = (struct viewer){.uv = uv_default_loop(),
                            .options = {.keeps_level = true, .animates = true, .speed = 1},
                            .on_change = ignore_change,
                            .width = width,
                            .height = height};
  viewer->options.session = (struct session_options){
      .launch = {.probe.line_allowance = DEFAULT_LINES, .takes_typing = true},
      .shown_values = KEEPS_VALUES,
      .max_steps = target_max_steps(target)};
  g_autoptr(GError) error = NULL;
  control_start(viewer, target, &error);
  g_assert_no_error(error);
  await_whole_run(viewer);
  return viewer;
}

struct viewer *driver_open(const char *name, int width, int height) {
  g_autoptr(GError) error = NULL;
  struct target *target = target_resolve(name, NULL, &error);
  g_assert_no_error(error);
  return open_target(target, width, height);
}

struct viewer *driver_open_code(const char *code, int width, int height) {
  return open_target(target_from_code(code, NULL), width, height);
}

void driver_close(struct viewer *viewer) {
  viewer->scratch.holds_work = false;
  control_finish(viewer);
  uv_run(viewer->uv, UV_RUN_DEFAULT);
  g_free(viewer);
}

bool driver_has_node(void) {
  return runtime_is_available(runtimes[RUNTIME_NODE], &(struct runtime_options){0}, NULL);
}

void driver_press(struct viewer *viewer, const char *keys) {
  g_auto(GStrv) names = g_strsplit(keys, " ", -1);
  for (char **name = names; *name; name++) {
    struct key key = {0};
    g_strlcpy(key.name, *name, sizeof key.name);
    control_key(viewer, &key);
    await_whole_run(viewer);
  }
}

struct grid *driver_grid(struct viewer *viewer, int ms) {
  viewer->now += ms;
  return screen_draw(viewer);
}

char *grid_to_text(const struct grid *grid) {
  GString *text = g_string_new(NULL);
  for (int y = 0; y < grid->height; y++) {
    for (int x = 0; x < grid->width; x++)
      grid_append_cell(text, grid_cell(grid, x, y));
    while (text->len > 0 && text->str[text->len - 1] == ' ')
      g_string_truncate(text, text->len - 1);
    g_string_append_c(text, '\n');
  }
  return g_string_free(text, false);
}

char *driver_text(struct viewer *viewer) {
  g_free(driver_grid(viewer, 0));
  g_autofree struct grid *grid = driver_grid(viewer, ANIMATION_MS);
  return grid_to_text(grid);
}
