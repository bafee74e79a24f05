/* Writes text into GitHub's Markdown so that none of it is markup, a link or a mention. */
#ifndef EXPORT_MARKDOWN_H
#define EXPORT_MARKDOWN_H

#include <glib.h>

/* Longer than any run of backticks in the text. The caller frees it. */
char *markdown_fence_for(const char *text, size_t shortest);

/* Both may stand in a table's cell. */
void markdown_code(GString *out, const char *raw);
void markdown_prose(GString *out, const char *raw);

/* Nothing for NULL. */
void markdown_paragraph(GString *out, const char *text);

#endif
