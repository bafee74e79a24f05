#include "base/diff.h"

#include <string.h>

/* Where the lines between the first and the last change make a larger table, all count as new. */
enum { LARGEST_TABLE = 4 << 20 };

/* The longest common subsequence. */
static void match(char **before, guint rows, char **after, guint columns, guint first,
                  guint *twins) {
  gsize stride = columns + 1;
  g_autofree guint16 *common = g_new0(guint16, (rows + 1) * stride);
  for (guint row = rows; row-- > 0;) {
    guint16 *here = common + row * stride;
    for (guint column = columns; column-- > 0;)
      here[column] = strcmp(before[row], after[column]) == 0
                         ? here[stride + column + 1] + 1
                         : MAX(here[stride + column], here[column + 1]);
  }
  for (guint row = 0, column = 0; row < rows && column < columns;) {
    if (strcmp(before[row], after[column]) == 0)
      twins[column++] = first + ++row;
    else if (common[(row + 1) * stride + column] >= common[row * stride + column + 1])
      row++;
    else
      column++;
  }
}

guint *diff_twins(char **before, char **after) {
  guint rows = g_strv_length(before);
  guint columns = g_strv_length(after);
  guint *twins = g_new0(guint, columns + 1);
  guint first = 0;
  for (; first < MIN(rows, columns) && strcmp(before[first], after[first]) == 0; first++)
    twins[first] = first + 1;
  while (first < MIN(rows, columns) && strcmp(before[rows - 1], after[columns - 1]) == 0)
    twins[--columns] = rows--;
  if ((guint64)(rows - first) * (columns - first) <= LARGEST_TABLE)
    match(before + first, rows - first, after + first, columns - first, first, twins + first);
  return twins;
}
