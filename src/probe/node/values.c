#include "probe/node/values.h"

#include "probe/loop/recorder.h"
#include "probe/node/preview.h"
#include "probe/node/secrets.h"
#include "probe/process/process.h"

enum {
  MOST_BYTES_KEPT = 32 << 20,
  /* These count all that is written, which is what takes the time. */
  MOST_BYTES_OF_PREVIEW = 64 << 20,
  MOST_BYTES_OF_DETAIL = 4 << 20,
};

struct values {
  GHashTable *numbers; /* by text */
  GString *text;
  size_t bytes_kept, bytes_of_preview, bytes_of_detail;
};

/* V8's public interface crashes on an object that --harmony-struct shares with another thread. */
static bool may_share_objects(void) {
  napi_value global;
  napi_get_global(isolate->env, &global);
  return js_is(js_peek(global, "SharedStructType"), napi_function);
}

void values_start(void) {
  if (!process.settings->takes_values || may_share_objects())
    return;
  isolate->values = g_new(struct values, 1);
  *isolate->values = (struct values){.numbers = g_hash_table_new(g_str_hash, g_str_equal),
                                     .text = g_string_new(NULL)};
}

bool values_can_be_taken(void) {
  if (!isolate->values || isolate->values->bytes_kept > MOST_BYTES_KEPT ||
      isolate->values->bytes_of_preview > MOST_BYTES_OF_PREVIEW)
    return false;
  secrets_refresh();
  return true;
}

static uint32_t number_text(struct values *values) {
  const GString *text = values->text;
  uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(values->numbers, text->str));
  if (number != 0)
    return number;
  record(&(struct event){.type = EVENT_VALUE, .text = text->str, .text_length = text->len});
  number = g_hash_table_size(values->numbers) + 1;
  g_hash_table_insert(values->numbers, g_strdup(text->str), GUINT_TO_POINTER(number));
  values->bytes_kept += text->len;
  return number;
}

uint32_t values_record(napi_value value, uint32_t *detail) {
  struct values *values = isolate->values;
  bool is_whole = preview_write(g_string_truncate(values->text, 0), value, EXTENT_PREVIEW);
  values->bytes_of_preview += values->text->len;
  uint32_t preview = number_text(values);
  if (!detail)
    return preview;
  *detail = 0;
  if (!is_whole && values->bytes_of_detail < MOST_BYTES_OF_DETAIL) {
    preview_write(g_string_truncate(values->text, 0), value, EXTENT_DETAIL);
    values->bytes_of_detail += values->text->len;
    *detail = number_text(values);
  }
  return preview;
}
