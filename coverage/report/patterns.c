#include "coverage/report/patterns.h"

struct ew_patterns ew_patterns_of(struct ew_arena *arena, ew_strings texts)
{
    return (struct ew_patterns){texts, EW_NEW(arena, _Atomic bool, texts.count), NULL};
}

int ew_patterns_compile(struct ew_arena *arena, struct ew_patterns *patterns,
                        struct ew_error *error)
{
    regex_t *expressions = EW_NEW(arena, regex_t, patterns->texts.count);
    for (size_t i = 0; i < patterns->texts.count; i++) {
        int code = regcomp(&expressions[i], patterns->texts.at[i], REG_EXTENDED | REG_NOSUB);
        if (code == 0)
            continue;
        char reason[128];
        regerror(code, &expressions[i], reason, sizeof reason);
        return ew_fail(error, "'%s' is not a regular expression as 'grep -E' takes them: %s",
                       patterns->texts.at[i], reason);
    }
    patterns->expressions = expressions;
    return 0;
}

bool ew_patterns_search(const struct ew_patterns *patterns, const char *text)
{
    bool any = false;
    for (size_t i = 0; i < patterns->texts.count; i++)
        if (regexec(&patterns->expressions[i], text, 0, NULL, 0) == 0)
            any = patterns->has_matched[i] = true;
    return any;
}

void ew_patterns_free(struct ew_patterns *patterns)
{
    for (size_t i = 0; patterns->expressions && i < patterns->texts.count; i++)
        regfree(&patterns->expressions[i]);
    patterns->expressions = NULL;
}

void ew_warn_of_idle_patterns(const struct ew_patterns *patterns, const char *option)
{
    for (size_t i = 0; i < patterns->texts.count; i++)
        if (!patterns->has_matched[i])
            ew_warn("%s '%s' matches nothing", option, patterns->texts.at[i]);
}
