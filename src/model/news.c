#include "model/news.h"

#include "model/promises.h"
#include "model/scope.h"
#include "model/throws.h"
#include "source/lesson.h"

enum { MOST_MOMENTS_ON_A_LINE = 16 };

/* NULL until it has come. */
static const struct moment *next_moment(struct lens lens) {
  return lens.at < loop_last_moment(lens.loop) ? loop_moment(lens.loop, lens.at + 1) : NULL;
}

/* A handle sets itself up for its next event, and a chain of requests for its next trip, silently.
 */
static bool is_scheduling_news(struct lens lens, uint32_t id) {
  const struct occurrence *occurrence = loop_occurrence(lens.loop, id);
  if (occurrence->is_inferred && !occurrence->ready)
    return false;
  if (occurrence->previous && !lens.internals && !state_is_timer(lens.loop, id) &&
      loop_kind(lens.loop, id) != KIND_TICK)
    return false;
  return state_shows(lens, id) ||
         (occurrence->is_stand_in && (lens_moment(lens)->frame || occurrence->is_passive));
}

/* In a lesson, a busy loop is there to pass the time; the stack says that its lines are lost. */
static bool is_note_news(struct lens lens, const struct note *note) {
  const struct source *source = loop_site(lens.loop, note->site)->source;
  /* The end of a step tells of the error that has ended it. */
  return (note->kind == NOTE_ERROR && !state_shows(lens, note->id)) ||
         note->kind == NOTE_UNHANDLED ||
         (note->kind == NOTE_LINES_USED_UP && !(source && lesson_is(source))) ||
         ((note->kind == NOTE_REF || note->kind == NOTE_UNREF || note->kind == NOTE_CLEARED) &&
          state_shows(lens, note->id));
}

/* The loop also pauses for a moment between the trips of one request. */
static bool is_sleep_news(struct lens lens) {
  return next_moment(lens) &&
         (lens.internals || next_moment(lens)->time_us - lens_moment(lens)->time_us >= 500);
}

/* Those that a `then` or an async function returns are told of with that call. */
static bool is_promise_news(struct lens lens, uint32_t number) {
  const struct promise *promise = loop_promise(lens.loop, number);
  return next_moment(lens) && promise->settled != lens.at + 1 && !promise->maker &&
         !promise->is_foreign && !promises_is_of_async_call(lens.loop, number) &&
         promises_is_shown(lens.loop, number);
}

/* Most chains end in a promise of `undefined` that nobody wants. */
static bool is_settling_news(struct lens lens, uint32_t number) {
  const struct loop *loop = lens.loop;
  const struct promise *promise = loop_promise(loop, number);
  uint32_t waiter = loop_reaction(loop, promise->first_waiter)->id;
  bool is_idle = promise->maker && promise->state == PROMISE_FULFILLED &&
                 (!waiter || loop_occurrence(loop, waiter)->scheduled > lens.at) &&
                 (!promise->value || g_str_equal(loop_value(loop, promise->value), "undefined"));
  return !promise->settled_unseen && !is_idle && promises_is_shown(loop, number);
}

static bool is_line_news(struct lens lens) {
  switch (lens_moment(lens)->detail) {
  case LINE_CALLED:
  case LINE_RETURNED:
  case LINE_RESUMED:
    return true;
  case LINE_STARTED:
    return scope_surprise(lens).variable || scope_own_copy(lens);
  case LINE_THROWN_TO:
    return throws_caught_on(lens) != 0;
  default:
    return false;
  }
}

static bool is_own_news(struct lens lens) {
  const struct moment *moment = lens_moment(lens);
  switch ((enum moment_kind)moment->kind) {
  case MOMENT_PHASE:
  case MOMENT_SAMPLE:
    return false;
  case MOMENT_WAIT:
    return is_sleep_news(lens);
  case MOMENT_WAKE:
    return moment->detail; /* otherwise what woke it is the news */
  case MOMENT_SCHEDULE:
    return is_scheduling_news(lens, moment->subject);
  case MOMENT_READY:
  case MOMENT_BEGIN:
  case MOMENT_END:
  case MOMENT_DROP:
    return state_shows(lens, moment->subject);
  case MOMENT_LINE:
    return is_line_news(lens);
  case MOMENT_LEAVE: /* the end of the step tells how its own callback left */
    return moment->frame || moment->detail == LEFT_BY_THROW;
  case MOMENT_PROMISE:
    return is_promise_news(lens, moment->subject);
  case MOMENT_SETTLE:
    return is_settling_news(lens, moment->subject);
  case MOMENT_MESSAGE: /* its arrival is told with the step that gets it */
    return !loop_message(lens.loop, moment->subject)->is_received &&
           state_shows(lens, state_running(lens));
  case MOMENT_NOTE:
    return is_note_news(lens, loop_note(lens.loop, moment->subject));
  default:
    return true;
  }
}

static const struct site *site_at(struct lens lens) {
  return loop_site_of_frame(lens.loop, lens_moment(lens)->frame);
}

/* A lesson's caption is not to be lost for want of anything else to say of its line. */
static bool is_only_chance_for_caption(struct lens lens) {
  const struct site *site = site_at(lens);
  const struct site *before = loop_site_of_frame(lens.loop, lens_moment(lens)->subject);
  if (!site->source || before->line == site->line || site->column == UINT32_MAX ||
      !lesson_is(site->source) || !lesson_caption(site->source, site->line))
    return false;
  for (int i = 0; i < MOST_MOMENTS_ON_A_LINE && next_moment(lens); i++) {
    lens.at++;
    if (site_at(lens)->line != site->line || lens_moment(lens)->kind == MOMENT_END)
      return true;
    if (is_own_news(lens))
      return false;
  }
  return next_moment(lens) != NULL; /* it is a busy loop */
}

bool news_at(struct lens lens) {
  return is_own_news(lens) ||
         (lens_moment(lens)->kind == MOMENT_LINE && is_only_chance_for_caption(lens));
}
