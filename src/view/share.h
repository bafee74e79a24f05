/* Shares out columns or rows among those that want them. */
#ifndef VIEW_SHARE_H
#define VIEW_SHARE_H

/* What one part asks for: to be of any use, to do its job, and to cut nothing. */
struct extent {
  int least, fair, wanted;
};

/* Each is raised to the one before it. */
struct extent share_extent(int least, int fair, int wanted);

/* Every part gets each of its three before any gets more. What is left goes to those that are not
 * `fixed`, a mask of their indices. */
void share_out(const struct extent *extents, int count, unsigned fixed, int room, int *sizes);

#endif
