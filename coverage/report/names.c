#include "coverage/report/names.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "base/text/demangle.h"

/* Hashes the line and the name without its template arguments and parameters, so that all instances
 * of a template get one hash. */
static uint64_t family_of(struct ew_arena *scratch, const struct ew_covered_function *function,
                          bool by_body)
{
    if (by_body)
        return ew_hash(&function->body, sizeof function->body, function->line);
    const char *name = ew_demangle_bare(scratch, function->name);
    if (strncmp(name, "_Z", 2) == 0) /* only templates defeat the demangler */
        return function->line;
    char *stripped = EW_NEW(scratch, char, strlen(name)), *end = stripped;
    int depth = 0;
    for (const char *at = name; *at; at++) {
        if (depth == 0 && strncmp(at, "operator", strlen("operator")) == 0) {
            size_t length = strlen("operator") + strspn(at + strlen("operator"), "<>=-");
            end = mempcpy(end, at, length);
            at += length - 1;
            continue;
        }
        depth += *at == '<' || *at == '(';
        if (depth == 0)
            *end++ = *at;
        depth -= depth > 0 && (*at == '>' || *at == ')');
    }
    return ew_hash(stripped, (size_t)(end - stripped), function->line);
}

void ew_name_functions(struct ew_arena *arena, struct ew_arena *scratch,
                       struct ew_covered_file *file, bool mangled)
{
    struct ew_covered_function *all = file->functions.at;
    struct ew_map first_of_family = {0}, without_body = {0};
    size_t count = file->functions.count, kept = 0;
    for (size_t i = 0; i < count; i++)
        if (all[i].body == 0 && ((i > 0 && all[i - 1].line == all[i].line) ||
                                 (i + 1 < count && all[i + 1].line == all[i].line)))
            ew_map_mark(scratch, &without_body, all[i].line);
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && all[i].line > all[kept - 1].line && all[i].line <= all[kept - 1].end_line &&
            strcmp(all[i].name, all[kept - 1].name) == 0) {
            ew_covered_function_add(&all[kept - 1], &all[i]); /* LLVM lists it at its body */
            continue;
        }
        bool shares_line = (kept > 0 && all[kept - 1].line == all[i].line) ||
                           (i + 1 < count && all[i + 1].line == all[i].line);
        if (shares_line) {
            uint32_t *first =
                ew_map_slot(scratch, &first_of_family,
                            family_of(scratch, &all[i], !ew_map_has(&without_body, all[i].line)));
            if (*first != EW_NONE) {
                ew_covered_function_add(&all[*first], &all[i]);
                continue;
            }
            *first = (uint32_t)kept;
        }
        all[kept++] = all[i];
    }
    file->functions.count = kept;
    for (size_t i = 0; i < kept && !mangled; i++)
        all[i].name = ew_demangle(arena, all[i].name);
}
