#include "model/throws.h"

#include "source/statements.h"
#include "source/syntax.h"

static uint32_t shown_line(const struct site *site, struct clause clause) {
  return lesson_line_number(site->source, source_line_at(site->source, clause.start));
}

/* Whether the exception surely came to the frame, with no code of Node's that could have caught it.
 */
static bool came_directly(struct lens lens, const struct site *from) {
  const struct moment *before = loop_moment(lens.loop, lens.at - 1);
  if (before->kind != MOMENT_LEAVE || before->detail != LEFT_BY_THROW)
    return statements_is_throw(from->source, site_offset(from));
  g_autofree char *callee = syntax_callee(from->source, site_offset(from));
  uint32_t thrower = loop_departure(lens.loop, before->subject)->frame;
  return g_strcmp0(callee, loop_site_of_frame(lens.loop, thrower)->function) == 0;
}

uint32_t throws_caught_on(struct lens lens) {
  const struct moment *moment = lens_moment(lens);
  const struct site *from = loop_site_of_frame(lens.loop, moment->subject);
  const struct site *to = loop_site_of_frame(lens.loop, moment->frame);
  if (moment->detail != LINE_THROWN_TO || !from->source || from->source != to->source)
    return 0;
  struct clause clause = statements_catch_around(from->source, site_offset(from));
  bool is_inside = site_offset(to) >= clause.start && site_offset(to) < clause.end;
  /* An empty clause has no position to stop at. */
  return is_inside || (clause.is_empty && came_directly(lens, from)) ? shown_line(from, clause) : 0;
}

uint32_t throws_catch_of_await(const struct loop *loop, uint32_t id) {
  const struct site *site = loop_site(loop, loop_origin_of(loop, id)->site);
  struct clause clause =
      site->source ? statements_catch_around(site->source, site_offset(site)) : (struct clause){0};
  return clause.end ? shown_line(site, clause) : 0;
}
