/* How a source differs from what it was before it was edited. */
#ifndef SOURCE_REVISION_H
#define SOURCE_REVISION_H

#include "source/source.h"

struct revision;

/* It starts from this source, of which it keeps a copy. */
struct revision *revision_new(const struct source *source);
void revision_free(struct revision *revision);

/* The source that it was last compared with becomes the one that it starts from. */
void revision_advance(struct revision *revision);

/* Compares this source, which must outlive the comparison. It loses each caption that was written
 * for a line that has changed since. */
void revision_compare(struct revision *revision, const struct source *source);

/* The line of the earlier file that this one is, or 0 if it is new or changed. */
uint32_t revision_earlier_line(const struct revision *revision, uint32_t line);
bool revision_has_kept(const struct revision *revision, uint32_t earlier_line);

/* `+` for a line that is new or changed, `-` for one above which some were removed, or a space.
 * `revision` may be NULL. */
gunichar revision_mark(const struct revision *revision, const struct source *source, uint32_t line);

#endif
