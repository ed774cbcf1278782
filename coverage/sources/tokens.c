#include "coverage/sources/tokens.h"

#include "base/hash.h"
#include "base/text/comments.h"

static const uint8_t *end_of_directive(const uint8_t *at, const uint8_t *end)
{
    while ((at = memchr(at, '\n', (size_t)(end - at))) && at[at[-1] == '\r' ? -2 : -1] == '\\')
        at++;
    return at ? at : end;
}

static int kind_of_punctuation(const uint8_t *at)
{
    return at[0] == ':' && at[1] == ':'                       ? EW_TOKEN_SCOPE
           : at[0] == '-' && at[1] == '>'                     ? EW_TOKEN_ARROW
           : (at[0] == '&' || at[0] == '|') && at[1] == at[0] ? EW_TOKEN_LOGICAL
                                                              : at[0];
}

/* Indentation and blanked comments are half of a source, so spaces are passed eight at a time. */
static const uint8_t *skip_space(const uint8_t *at, const uint8_t *end)
{
    while (at < end && *at <= ' ')
        for (at++; end - at >= 8 && memcmp(at, "        ", 8) == 0;)
            at += 8;
    return at;
}

struct ew_token ew_token_next(struct ew_reader *text)
{
    const uint8_t *at = skip_space(text->at, text->end);
    const uint8_t *end = at;
    int kind = EW_TOKEN_END;
    if (at < text->end && ew_is_word_byte(*at)) {
        while (ew_is_word_byte(*end))
            end++;
        kind = (*at >= '0' && *at <= '9') || *end == '"' || *end == '\'' ? EW_TOKEN_LITERAL
                                                                         : EW_TOKEN_WORD;
    } else if (at < text->end && *at == '#') {
        end = end_of_directive(at, text->end);
        kind = EW_TOKEN_DIRECTIVE;
    } else if (at < text->end) {
        kind = kind_of_punctuation(at);
        end += kind > EW_TOKEN_WORD ? 2 : 1;
    }
    text->at = end;
    return (struct ew_token){at, (uint32_t)(end - at), kind};
}

bool ew_token_is_in(struct ew_token token, const char *words)
{
    if (token.kind != EW_TOKEN_WORD)
        return false;
    for (const char *at = words; (at = strchr(at, token.at[0])); at++)
        if ((at == words || at[-1] == ' ') &&
            strncmp(at, (const char *)token.at, token.size) == 0 && at[token.size] == ' ')
            return true;
    return false;
}

bool ew_token_is_statement_keyword(struct ew_token token)
{
    return ew_token_is_in(token,
                          "return else do case default goto new delete throw sizeof not and or "
                          "co_await co_yield co_return if while for switch try catch break "
                          "continue ");
}

bool ew_token_is_keyword(struct ew_token token)
{
    return ew_token_is_statement_keyword(token) ||
           ew_token_is_in(token,
                          "auto bool char short int long float double void signed unsigned "
                          "const constexpr volatile static thread_local inline virtual explicit "
                          "mutable noexcept override final operator this true false nullptr "
                          "class struct enum typename template decltype alignof typeid public "
                          "protected private static_cast dynamic_cast const_cast "
                          "reinterpret_cast ");
}

bool ew_token_is_in_capitals(struct ew_token token)
{
    for (uint32_t i = 0; i < token.size; i++)
        if (token.at[i] >= 'a' && token.at[i] <= 'z')
            return false;
    return token.size > 1;
}

uint64_t ew_token_key(struct ew_token token)
{
    return ew_hash(token.at, token.size, 0);
}
