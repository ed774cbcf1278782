/* A streaming JSON writer. It inserts commas and quotes, and escapes strings so that they are also
 * safe inside an HTML script element.
 *
 * Writing is most of the time of a JSON report, and libraries are several times slower at it:
 * `bench/run json` compares them.
 *
 * `key` is the member's name within an object, and NULL within an array. It is not escaped. */
#ifndef EW_BASE_TEXT_JSON_H
#define EW_BASE_TEXT_JSON_H

#include "base/text/text.h"

struct ew_json {
    struct ew_writer *out;
    bool is_spaced;     /* a space follows each comma and colon, as in gcov's output */
    bool follows_value; /* set it to continue an array or object begun elsewhere */
};

static inline void ew_json_separate(struct ew_json *json)
{
    if (json->follows_value)
        ew_put_raw(json->out, ", ", json->is_spaced ? 2 : 1);
    json->follows_value = false;
}

/* Starts the next value on a new line. */
static inline void ew_json_new_line(struct ew_json *json)
{
    ew_json_separate(json);
    ew_text(json->out, "\n");
}

static inline __attribute__((always_inline)) void ew_json_key(struct ew_json *json, const char *key)
{
    size_t length = key ? strlen(key) : 0;
    EW_RESERVE(json->out->arena, *json->out, length + sizeof ", \"\": ");
    uint8_t *at = json->out->at + json->out->count;
    at[0] = ',';
    at[1] = ' ';
    at += json->follows_value ? 1 + json->is_spaced : 0;
    if (key) {
        *at = '"';
        at = mempcpy(at + 1, key, length);
        at[0] = '"';
        at[1] = ':';
        at[2] = ' ';
        at += 2 + json->is_spaced;
    }
    json->out->count = (size_t)(at - json->out->at);
    json->follows_value = true;
}

/* `bracket` is "{" or "[", and "}" or "]". */
static inline void ew_json_open(struct ew_json *json, const char *key, const char *bracket)
{
    ew_json_key(json, key);
    ew_put_raw(json->out, bracket, 1);
    json->follows_value = false;
}

static inline void ew_json_close(struct ew_json *json, const char *bracket)
{
    ew_put_raw(json->out, bracket, 1);
    json->follows_value = true;
}

static inline void ew_json_number(struct ew_json *json, const char *key, uint64_t value)
{
    ew_json_key(json, key);
    ew_text_padded(json->out, value, 0);
}

static inline void ew_json_signed(struct ew_json *json, const char *key, int64_t value)
{
    ew_json_key(json, key);
    ew_text_number(json->out, value < 0 ? "-" : "", value < 0 ? -(uint64_t)value : (uint64_t)value);
}

static inline void ew_json_real(struct ew_json *json, const char *key, double value, int decimals)
{
    ew_json_key(json, key);
    ew_text_format(json->out, "%.*f", decimals, value);
}

static inline void ew_json_bool(struct ew_json *json, const char *key, bool value)
{
    ew_json_key(json, key);
    ew_put_raw(json->out, value ? "true" : "false", value ? 4 : 5);
}

static inline void ew_json_string(struct ew_json *json, const char *key, const char *text)
{
    ew_json_key(json, key);
    ew_text_json_string(json->out, text);
}

#endif
