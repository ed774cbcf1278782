#include "instrument/source/directives.h"

#include "base/os/path.h"

#include <ctype.h>
#include <stdlib.h>

static size_t skip_blanks(struct ew_bytes line, size_t at)
{
    while (at < line.size && isspace(line.data[at]))
        at++;
    return at;
}

/* Where the text after "#" and `word` starts; 0 if the line is no such directive. */
static size_t after_word(struct ew_bytes code, const char *word)
{
    size_t at = skip_blanks(code, 0), length = strlen(word);
    if (at == code.size || code.data[at] != '#')
        return 0;
    at = skip_blanks(code, at + 1);
    return code.size - at >= length && memcmp(code.data + at, word, length) == 0
               ? skip_blanks(code, at + length)
               : 0;
}

bool ew_is_directive(struct ew_bytes code, const char *word)
{
    return after_word(code, word) != 0;
}

/* A generator names its input as it was given, which may be relative to where its output lies. */
static const struct ew_source *find_named(struct ew_sources *sources, const struct ew_source *in,
                                          struct ew_bytes quoted)
{
    char *name = ew_copy(sources->arena, quoted.data, quoted.size), *end = name;
    for (const char *at = name; *at; at++)
        *end++ = *(at += *at == '\\' && at[1]);
    *end = '\0';
    const struct ew_source *named = ew_source_named(sources, name);
    if (named->file.content_hash != 0)
        return named;
    const struct ew_source *beside = ew_source_named(
        sources,
        ew_path_join(sources->arena, ew_path_directory(sources->arena, in->file.name), name));
    return beside->file.content_hash != 0 ? beside : named;
}

const struct ew_line_directives *ew_line_directives(struct ew_sources *sources,
                                                    struct ew_source *source)
{
    if (source->directives)
        return source->directives;
    ew_source_split(sources, source);
    struct ew_line_directives *directives = EW_NEW(sources->arena, struct ew_line_directives, 1);
    struct ew_line_directive directive = {1, 1, source};
    EW_PUSH(sources->arena, directives->list, directive);
    for (uint32_t i = 0; i < source->code.count; i++) {
        struct ew_bytes code = source->code.at[i];
        size_t at = after_word(code, "");
        at = at ? EW_MAX(at, after_word(code, "line")) : code.size;
        if (at == code.size || !isdigit(code.data[at]))
            continue;
        directive.first = i + 2;
        directive.presumed_first = (uint32_t)strtoul((const char *)code.data + at, NULL, 10);
        const uint8_t *open = memchr(code.data, '"', code.size),
                      *close = memrchr(code.data, '"', code.size);
        if (open != close)
            directive.presumed =
                find_named(sources, source,
                           (struct ew_bytes){source->lines.at[i].data + (open - code.data) + 1,
                                             (size_t)(close - open) - 1});
        EW_PUSH(sources->arena, directives->list, directive);
    }
    return source->directives = directives;
}

size_t ew_directive_at(const struct ew_line_directives *directives, uint32_t line)
{
    size_t after;
    EW_FIRST_WHERE(after, directives->list.count, directives->list.at[after].first > line);
    return after > 0 ? after - 1 : 0;
}
