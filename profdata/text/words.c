#include "profdata/text/words.h"

#include "base/text/text.h"

#include <ctype.h>

void ew_words_fail(struct ew_words *words, const char *expected)
{
    words->expected = words->expected ? words->expected : expected;
    ew_reject(&words->in);
}

bool ew_words_are_left(struct ew_words *words)
{
    while (ew_left(&words->in) > 0 && isblank(*words->in.at))
        words->in.at++;
    return ew_left(&words->in) > 0 && *words->in.at != '#';
}

/* The length of the next word, or 0 if there is none. */
static size_t word_length(struct ew_words *words)
{
    size_t length = 0;
    if (ew_words_are_left(words))
        while (length < ew_left(&words->in) && !isblank(words->in.at[length]))
            length++;
    return length;
}

bool ew_words_take(struct ew_words *words, const char *keyword)
{
    size_t length = word_length(words);
    if (length == 0 || length != strlen(keyword) || memcmp(words->in.at, keyword, length) != 0)
        return false;
    words->in.at += length;
    return true;
}

bool ew_words_at_number(struct ew_words *words)
{
    return ew_words_are_left(words) && isdigit(*words->in.at);
}

/* The value of a hexadecimal digit, or 16 for any other character. */
static unsigned digit_value(uint8_t character)
{
    return isdigit(character)    ? character - '0'
           : isxdigit(character) ? tolower(character) - 'a' + 10
                                 : 16;
}

uint64_t ew_words_number(struct ew_words *words, uint64_t most)
{
    struct ew_reader *in = &words->in;
    bool is_sound = ew_words_at_number(words);
    unsigned base = is_sound && ew_left(in) > 2 && memcmp(in->at, "0x", 2) == 0 ? 16 : 10;
    uint64_t value = 0;
    ew_get_raw(in, base == 16 ? 2 : 0);
    for (; is_sound && ew_left(in) > 0 && !isblank(*in->at) && *in->at != ':'; in->at++)
        is_sound = digit_value(*in->at) < base && !__builtin_mul_overflow(value, base, &value) &&
                   !__builtin_add_overflow(value, digit_value(*in->at), &value);
    if (!is_sound || value > most) {
        ew_words_fail(words, is_sound ? "a smaller number" : "a whole number");
        return 0;
    }
    ew_get_raw(in, ew_left(in) > 0 && *in->at == ':');
    return value;
}

const char *ew_words_string(struct ew_words *words)
{
    struct ew_reader *in = &words->in;
    size_t length = word_length(words);
    if (length == 0) {
        ew_words_fail(words, "a name");
        return "";
    }
    if (*in->at != '"')
        return ew_copy(words->arena, ew_get_raw(in, length).data, length);
    struct ew_writer text = {.arena = words->arena};
    for (in->at++; ew_left(in) > 0 && *in->at != '"'; in->at++) {
        uint8_t byte = *in->at;
        if (byte == '\\' && ew_left(in) > 2 && isxdigit(in->at[1]) && isxdigit(in->at[2])) {
            byte = (uint8_t)(digit_value(in->at[1]) << 4 | digit_value(in->at[2]));
            in->at += 2;
        }
        ew_put_raw(&text, &byte, 1);
    }
    if (ew_get_raw(in, 1).size == 0)
        ew_words_fail(words, "a closing quote");
    ew_put_string(&text, "");
    return (const char *)text.at;
}

void ew_words_write(struct ew_writer *out, const char *before, const char *text)
{
    ew_text(out, before);
    ew_text(out, " \"");
    for (const uint8_t *at = (const uint8_t *)text; *at; at++) {
        if (*at < ' ' || *at > '~' || *at == '"' || *at == '\\')
            ew_text_format(out, "\\%02x", *at);
        else
            ew_put_raw(out, at, 1);
    }
    ew_text(out, "\"");
}
