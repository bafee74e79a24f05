/* `loopscope demos`. */
#include "cli/commands.h"

#include "session/course.h"

int command_demos(void) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) course = course_load(&error);
  if (!course)
    return complain("cannot find the demos: %s", error->message);
  for (guint i = 0; i < course->len; i++) {
    const struct demo *demo = course->pdata[i];
    g_autofree char *title = demo_title(demo);
    printf("%s\t%s\n", demo->name, title);
  }
  return STATUS_SHOWN;
}
