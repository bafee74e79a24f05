#include "view/margins.h"

#include "model/loops.h"
#include "model/strand.h"
#include "view/chips.h"
#include "view/overview.h"
#include "words/explain.h"
#include "words/narration.h"
#include "words/text.h"

#define NO_BREAK "\u00A0"

/* The position is given this much at least, so that what stands beside it keeps still. */
enum { POSITION_WIDTH = 33, NARROWEST_STRIP = 8, WIDEST_STRIP = 40, LONGEST_REQUEST = 24 };

/* That on whose behalf the present step runs. */
static void append_request(GString *text, struct lens lens) {
  uint32_t request = lens.loop->titles->len > 1 && !lens.strand
                         ? strand_request_of(lens.loop, state_running_or_ending(lens))
                         : 0;
  g_autofree char *name =
      request ? text_cut(label_of_step(lens.loop, request).text, LONGEST_REQUEST) : NULL;
  if (name)
    g_string_append_printf(text, "%s · ", name);
}

static char *describe_position(struct lens lens, const struct view *view) {
  const struct loop *loop = lens.loop;
  GString *text = g_string_new(NULL);
  if (view->is_held)
    g_string_append(text, "held · ");
  if (view->activity)
    g_string_append_printf(text, "%s · ", view->activity);
  if (loop->start_flags & START_JSDOM)
    g_string_append(text, "jsdom on Node · ");
  if (view->revision)
    g_string_append(text, "edited · ");
  if (loop->start_flags & START_NUDGED)
    g_string_append(text, "nudged · ");
  g_autoptr(GPtrArray) loops = loops_numbered(loop);
  if (loops->len > 1 && loop->number)
    g_string_append_printf(text, "%s %u/%u · ", loop->thread ? "worker, loop" : "loop",
                           loop->number, loops->len);
  if (loops_have_unwatched(loop))
    g_string_append(text, "a process is unwatched · ");
  if (lens.strand)
    g_string_append(text, "narrowed · ");
  if (lens.internals)
    g_string_append(text, "internals · ");
  append_request(text, lens);
  g_string_append_printf(text, "turn %u · %s · step %u", state_turn(lens),
                         text_duration((int64_t)loop_time(loop, lens.at) + view->asleep_us).text,
                         state_steps_begun(lens));
  if (loop->has_ended && !view->hides_outcome)
    g_string_append_printf(text, " of %u", state_steps(lens)->len);
  return g_string_free(text, false);
}

void margins_draw_header(struct scene *scene, struct rectangle area) {
  const struct loop *loop = scene->goal.loop;
  g_autofree char *position = describe_position(scene->goal, scene->view);
  int room = area.width - 2 -
             grid_text_at_right(scene->grid, area.x, area.y, area.width, ROLE_PLAIN, position);
  int used = grid_text(scene->grid, area.x, area.y, room, STYLE_BOLD, narration_title(loop, ""));
  room = MIN(room, area.width - POSITION_WIDTH - 2);
  int strip = MIN(room - used - 2, MIN(area.width / 5, WIDEST_STRIP));
  if (strip >= NARROWEST_STRIP && !scene->view->hides_outcome) {
    overview_draw_strip(scene, (struct rectangle){area.x + room - strip, area.y, strip, 1});
    room -= strip + 2;
  }
  uint32_t uv = loop->libuv_version;
  const struct label details[] = {
      label_format(" · %s", loop->runtime_version ? loop->runtime_version : ""),
      label_format(" · libuv %u.%u.%u", uv >> 16, uv >> 8 & 0xff, uv & 0xff)};
  for (size_t i = 0;
       uv != 0 && i < G_N_ELEMENTS(details) && used + text_width(details[i].text) <= room; i++)
    used += grid_text(scene->grid, area.x + used, area.y, room - used, ROLE_ASIDE, details[i].text);
}

/* The callback that the sentence is about, or 0. */
static uint32_t subject_of(struct lens lens) {
  unsigned kinds =
      AT_MOMENT(SCHEDULE) | AT_MOMENT(READY) | AT_MOMENT(DROP) | AT_MOMENT(BEGIN) | AT_MOMENT(END);
  return kinds & 1U << lens_moment(lens)->kind ? lens_moment(lens)->subject : 0;
}

/* Pads the name, where it stands before `joins` or the like, and keeps it on one line. Returns it
 * in that form, or NULL. */
static char *set_off_name(GString *sentence, const char *name) {
  g_autofree char *later = g_strdup_printf(" so %s joins", name);
  const char *found = strstr(sentence->str, later);
  bool opens = g_str_has_prefix(sentence->str, name) && sentence->str[strlen(name)] == ' ';
  if (!opens && !found)
    return NULL;
  gssize start = opens ? 0 : found + strlen(" so ") - sentence->str;
  GString *padded = g_string_new(NULL);
  g_string_printf(padded, " %s ", name);
  g_string_replace(padded, " ", NO_BREAK, 0);
  g_string_insert(g_string_erase(sentence, start, (gssize)strlen(name)), start, padded->str);
  return g_string_free(padded, false);
}

/* Returns the rows that it takes. */
static int draw_sentence(struct scene *scene, struct rectangle area, const char *text) {
  struct lens lens = scene->goal;
  uint32_t id = subject_of(lens);
  struct chip chip = {.style = chips_role(lens, id) | STYLE_SOLID, .name = label_at(lens, id)};
  g_autoptr(GString) sentence = g_string_new(text);
  g_autofree char *padded = id && text_width(chip.name.text) + CHIP_PADDING < area.width
                                ? set_off_name(sentence, chip.name.text)
                                : NULL;
  g_autoptr(GPtrArray) lines = text_wrap(sentence->str, area.width);
  grid_paragraph(scene->grid, area, 0, ROLE_PLAIN, sentence->str);
  for (int row = 0; padded && row < MIN((int)lines->len, area.height); row++) {
    char *found = strstr(lines->pdata[row], padded);
    if (found) {
      *found = '\0';
      chip.area = (struct rectangle){area.x + text_width(lines->pdata[row]), area.y + row,
                                     text_width(padded), 1};
      chips_draw(scene->grid, &chip);
    }
  }
  return (int)lines->len;
}

void margins_draw_narration(struct scene *scene, struct rectangle area) {
  if (scene->view->narration) {
    grid_paragraph(scene->grid, area, 0, STYLE_BOLD, scene->view->narration);
    return;
  }
  const char *caption = narration_caption(scene->goal);
  g_autofree char *explanation = explain_moment(scene->goal);
  g_autofree char *sentence = g_strjoin(" ", explanation, scene->view->hint, NULL);
  int used = caption && scene->goal.at == 0 ? 0 : draw_sentence(scene, area, sentence);
  area.y += used;
  area.height -= used;
  if (caption && area.height > 0)
    grid_paragraph(scene->grid, area, 0, STYLE_BOLD, caption);
}

void margins_draw_keys(struct grid *grid, struct rectangle area, const char *keys) {
  g_auto(GStrv) words = g_strsplit(keys, " ", -1);
  int used = 0;
  for (char **word = words; *word; word++) {
    bool is_key =
        word == words || !*word[-1] || (g_utf8_strlen(*word, -1) == 1 && !g_ascii_islower(**word));
    used += 1 + grid_text(grid, area.x + used, area.y, area.width - used,
                          is_key ? STYLE_BOLD : ROLE_ASIDE, *word);
  }
}
