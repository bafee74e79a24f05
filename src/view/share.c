#include "view/share.h"

#include <glib.h>

enum { MOST_PARTS = 8 };

struct extent share_extent(int least, int fair, int wanted) {
  fair = MAX(MIN(fair, wanted), least);
  return (struct extent){least, fair, MAX(wanted, fair)};
}

/* In proportion to the claims. Returns what it has given. */
static int give(const int *claims, int count, int room, int *sizes) {
  long total = 0;
  for (int i = 0; i < count; i++)
    total += claims[i];
  int given = 0;
  for (long i = 0, claimed = 0; i < count && total > 0; i++) {
    claimed += claims[i];
    int share = (int)((claimed * MIN(room, total) + total / 2) / total) - given;
    sizes[i] += share;
    given += share;
  }
  return given;
}

void share_out(const struct extent *extents, int count, unsigned fixed, int room, int *sizes) {
  g_assert(count <= MOST_PARTS);
  int claims[MOST_PARTS];
  room = MAX(room, 0);
  for (int i = 0; i < count; i++)
    sizes[i] = 0;
  for (int round = 0; round < 4; round++) {
    for (int i = 0; i < count; i++) {
      const int levels[] = {extents[i].least, extents[i].fair, extents[i].wanted};
      claims[i] = round < 3 ? levels[round] - sizes[i] : fixed & 1U << i ? 0 : sizes[i] * room;
    }
    room -= give(claims, count, room, sizes);
  }
}
