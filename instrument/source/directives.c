#include "instrument/source/directives.h"

#include "base/os/path.h"
#include "base/text/directives.h"

/* A generator names its input as it was given, which may be relative to where its output lies. */
static const struct ew_source *find_named(struct ew_sources *sources, const struct ew_source *in,
                                          const char *name)
{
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
        struct ew_presumed_place place;
        if (!ew_parse_line_directive(sources->arena, source->code.at[i], source->lines.at[i],
                                     &place))
            continue;
        directive.first = i + 2;
        directive.presumed_first = place.line;
        if (place.name)
            directive.presumed = find_named(sources, source, place.name);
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
