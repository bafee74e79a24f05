#include "probe/node/primitives.h"

#include "probe/node/secrets.h"

#include <math.h>
#include <string.h>

enum {
  LONGEST_READ = 1 << 22, /* to read any of a string, V8 first joins all its pieces */
  MOST_BIGINT_WORDS = 16,
};

void primitives_write_rest(GString *out, size_t count, const char *noun) {
  g_string_append_printf(out, "... %zu more %s%s", count, noun, count == 1 ? "" : "s");
}

static void write_character(GString *out, const char *at, size_t size, char quote) {
  static const char special[] = "\b\f\n\r\t";
  const char *found = *at ? strchr(special, *at) : NULL;
  if (found)
    g_string_append_c(g_string_append_c(out, '\\'), "bfnrt"[found - special]);
  else if ((unsigned char)*at < ' ' || *at == 0x7f)
    g_string_append_printf(out, "\\x%02X", *at);
  else if (quote && (*at == quote || *at == '\\'))
    g_string_append_c(g_string_append_c(out, '\\'), *at);
  else
    g_string_append_len(out, at, (gssize)size);
}

static char quote_for(const char *text, size_t length) {
  for (const char *quote = "'\"`"; *quote; quote++)
    if (!memchr(text, *quote, length))
      return *quote;
  return '\'';
}

static size_t count_units(const char *text, size_t length) {
  size_t units = 0;
  for (const char *at = text; at < text + length; at = g_utf8_next_char(at))
    units += 1 + ((unsigned char)*at >= 0xf0);
  return units;
}

/* Returns how many of its UTF-16 units are left over. */
static size_t write_text(GString *out, napi_value string, size_t room, bool is_quoted) {
  size_t units = 0;
  napi_get_value_string_utf16(isolate->env, string, NULL, 0, &units);
  /* Enough is read to know a secret that starts within the room. */
  size_t size = units > LONGEST_READ ? 1 : MIN(3 * units, room + secrets_longest() + 3) + 1;
  g_autofree char *text = g_malloc0(size);
  size_t length = 0;
  if (size > 1)
    napi_get_value_string_utf8(isolate->env, string, text, size, &length);
  char quote = (char)(is_quoted ? quote_for(text, MIN(length, room)) : '\0');
  g_string_append_len(out, &quote, is_quoted);
  size_t done = 0;
  while (done < MIN(length, room)) {
    const struct secret *secret = secrets_at(text + done, length - done);
    size_t step = secret ? secret->length : (size_t)g_utf8_skip[(unsigned char)text[done]];
    if (secret)
      g_string_append(g_string_append_c(out, '$'), secret->name);
    else
      write_character(out, text + done, step, quote);
    done += step;
  }
  g_string_append_len(out, &quote, is_quoted);
  return units - MIN(count_units(text, MIN(done, length)), units);
}

bool primitives_write_bare(GString *out, napi_value string, size_t room) {
  size_t left = write_text(out, string, room, false);
  g_string_append(out, left ? "..." : "");
  return left == 0;
}

static bool write_quoted(GString *out, napi_value string, size_t room) {
  size_t left = write_text(out, string, room, true);
  if (left)
    primitives_write_rest(out, left, "character");
  return left == 0;
}

bool primitives_write_key(GString *out, napi_value name, size_t room) {
  size_t start = out->len;
  bool is_whole = primitives_write_bare(out, name, room);
  bool is_plain = out->len > start && !g_ascii_isdigit(out->str[start]);
  for (size_t i = start; i < out->len && is_plain; i++)
    is_plain = g_ascii_isalnum(out->str[i]) || out->str[i] == '_';
  return is_plain ? is_whole : write_quoted(g_string_truncate(out, start), name, room);
}

bool primitives_write_bytes(GString *out, const char *bytes, size_t length, size_t room) {
  size_t done = 0;
  for (size_t end = out->len + room; done < length && out->len < end;) {
    const struct secret *secret = secrets_at(bytes + done, length - done);
    if (secret)
      g_string_append_printf(out, " $%s", secret->name);
    else
      g_string_append_printf(out, " %02x", (unsigned char)bytes[done]);
    done += secret ? secret->length : 1;
  }
  if (done < length)
    primitives_write_rest(g_string_append_c(out, ' '), length - done, "byte");
  return done == length;
}

static bool write_converted(GString *out, napi_value value, size_t room) {
  napi_value text = NULL;
  napi_coerce_to_string(isolate->env, value, &text);
  return primitives_write_bare(out, text, room);
}

static bool write_bigint(GString *out, napi_value value, size_t room) {
  size_t words = 0;
  napi_get_value_bigint_words(isolate->env, value, NULL, &words, NULL);
  if (words > MOST_BIGINT_WORDS) { /* its digits would take too long to work out */
    g_string_append_printf(out, "[BigInt of %zu bytes]", words * sizeof(uint64_t));
    return true;
  }
  bool is_whole = write_converted(out, value, room);
  g_string_append_c(out, 'n');
  return is_whole;
}

bool primitives_write(GString *out, napi_value value, size_t room) {
  napi_valuetype type = napi_undefined;
  napi_typeof(isolate->env, value, &type);
  if (type == napi_string)
    return write_quoted(out, value, room);
  if (type == napi_bigint)
    return write_bigint(out, value, room);
  if (type == napi_symbol) {
    bool is_whole = primitives_write_bare(g_string_append(out, "Symbol("),
                                          v8.symbol_description(value, isolate->in_v8), room);
    g_string_append_c(out, ')');
    return is_whole;
  }
  if (type == napi_number && js_number(value) == 0 && signbit(js_number(value)))
    g_string_append_c(out, '-');
  return write_converted(out, value, SIZE_MAX / 2);
}
