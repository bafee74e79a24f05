#ifndef EXPORT_JSON_H
#define EXPORT_JSON_H

#include <glib.h>
#include <jansson.h>

/* Appends the value as one line of JSON Lines, and frees it. */
void json_write_line(GString *out, json_t *value);

#endif
