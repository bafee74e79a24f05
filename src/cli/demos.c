/* `loopscope demos`. */
#include "cli/commands.h"

#include "session/course.h"
#include "words/text.h"

int command_demos(const char *directory) {
  g_autoptr(GError) error = NULL;
  g_autoptr(course_t) course = course_read(directory, &error);
  if (!course)
    return complain("%s", error->message);
  for (int i = 0; i < (int)course->units->len; i++) {
    g_autofree char *name = text_on_one_line(course_unit(course, i)->name);
    g_autofree char *title = text_on_one_line(course_title_of(course_unit(course, i)));
    printf("%s\t%s\n", name, title);
  }
  complain_of_each(course->mistakes);
  return STATUS_SHOWN;
}
