/* The patterns of one option, and which of them have matched. Threads may share them. */
#ifndef EW_COVERAGE_REPORT_PATTERNS_H
#define EW_COVERAGE_REPORT_PATTERNS_H

#include "base/bytes.h"
#include "base/error.h"

#include <regex.h>

struct ew_patterns {
    ew_strings texts;
    _Atomic bool *has_matched;
    regex_t *expressions; /* set by ew_patterns_compile */
};

struct ew_patterns ew_patterns_of(struct ew_arena *arena, ew_strings texts);

/* As POSIX extended regular expressions. */
int ew_patterns_compile(struct ew_arena *arena, struct ew_patterns *patterns,
                        struct ew_error *error);
bool ew_patterns_search(const struct ew_patterns *patterns, const char *text);
void ew_patterns_free(struct ew_patterns *patterns);

void ew_warn_of_idle_patterns(const struct ew_patterns *patterns, const char *option);

#endif
