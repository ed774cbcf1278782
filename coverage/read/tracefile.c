#include "coverage/read/tracefile.h"

#include "base/hash.h"
#include "base/os/file.h"
#include "base/text/lines.h"
#include "profdata/llvm/names.h"

#include <ctype.h>
#include <stdlib.h>

struct outcome {
    struct ew_covered_branch branch; /* `decision` is its block, and `outcome` its order */
    struct ew_bytes name;
};

/* The record of one source file, from SF to end_of_record. */
struct record {
    struct ew_tracefile_target target;
    struct ew_arena arena;
    const char *name; /* NULL between records */
    struct ew_covered_file file;
    EW_VECTOR(struct outcome) outcomes;
    struct ew_map function_of; /* by the key of a name, or by the index of an FNL */
};

static struct ew_bytes skip(struct ew_bytes text, size_t size)
{
    return (struct ew_bytes){text.data + size, text.size - size};
}

static inline bool take(struct ew_bytes *text, const char *prefix)
{
    size_t length = strlen(prefix);
    if (text->size < length || memcmp(text->data, prefix, length) != 0)
        return false;
    *text = skip(*text, length);
    return true;
}

static struct ew_bytes trim(struct ew_bytes line)
{
    while (line.size > 0 && line.data[line.size - 1] <= ' ')
        line.size--;
    while (line.size > 0 && line.data[0] <= ' ')
        line = skip(line, 1);
    return line;
}

/* Takes a field and its comma. Races leave negative counts, which are read as 0, and Perl writes
 * large ones with an exponent. */
static bool take_count(struct ew_bytes *text, uint64_t *count)
{
    struct ew_bytes rest = *text;
    bool is_negative = take(&rest, "-");
    size_t size = 0;
    for (*count = 0; size < rest.size && (unsigned)(rest.data[size] - '0') < 10; size++)
        *count = ew_add_saturating(ew_multiply_saturating(*count, 10), rest.data[size] - '0');
    if (size > 0 && size < rest.size && (rest.data[size] == '.' || rest.data[size] == 'e')) {
        char *end;
        double value = strtod((const char *)rest.data, &end);
        *count = value < 0x1p64 ? (uint64_t)value : UINT64_MAX;
        size = EW_MIN((size_t)((const uint8_t *)end - rest.data), rest.size);
    }
    rest = skip(rest, size);
    if (size == 0 || (rest.size > 0 && !take(&rest, ",")))
        return false;
    *count = is_negative ? 0 : *count;
    *text = rest;
    return true;
}

static bool take_number(struct ew_bytes *text, uint32_t *number)
{
    uint64_t count;
    if (!take_count(text, &count))
        return false;
    *number = (uint32_t)count;
    return count < UINT32_MAX;
}

static bool read_line(struct record *r, struct ew_bytes text)
{
    struct ew_covered_line line;
    if (!take_number(&text, &line.line) || !take_count(&text, &line.count))
        return false;
    if (line.line > 0)
        EW_PUSH(&r->arena, r->file.lines, line);
    return true;
}

static void add_function(struct record *r, uint64_t key, struct ew_covered_function function)
{
    uint32_t *index = ew_map_slot(&r->arena, &r->function_of, key);
    if (*index != EW_NONE)
        return;
    *index = (uint32_t)r->file.functions.count;
    EW_PUSH(&r->arena, r->file.functions, function);
}

/* "START,[END,]NAME" of FN, or "INDEX,START[,END]" of FNL, whose names follow as FNA. */
static bool read_function(struct record *r, struct ew_bytes text, bool is_indexed)
{
    struct ew_covered_function function = {0};
    uint32_t index = 0;
    if ((is_indexed && !take_number(&text, &index)) || !take_number(&text, &function.line))
        return false;
    take_number(&text, &function.end_line);
    function.name = is_indexed ? NULL : ew_copy(&r->arena, text.data, text.size);
    add_function(r, is_indexed ? index : ew_hash(text.data, text.size, 0), function);
    return is_indexed || text.size > 0;
}

/* "COUNT,NAME" of FNDA, or "INDEX,COUNT,NAME" of FNA. */
static bool read_calls(struct record *r, struct ew_bytes text, bool is_indexed)
{
    uint32_t index = 0;
    uint64_t count;
    if ((is_indexed && !take_number(&text, &index)) || !take_count(&text, &count))
        return false;
    index = ew_map_get(&r->function_of, is_indexed ? index : ew_hash(text.data, text.size, 0));
    if (index >= r->file.functions.count)
        return false;
    struct ew_covered_function *function = &r->file.functions.at[index];
    function->count = ew_add_saturating(function->count, count);
    function->name = function->name ? function->name : ew_copy(&r->arena, text.data, text.size);
    return true;
}

/* "LINE,[FLAGS]BLOCK,NAME,COUNT". The flag "e" marks an exception, which is no branch to us. */
static bool read_outcome(struct record *r, struct ew_bytes text)
{
    struct outcome outcome = {.branch.outcome = (uint32_t)r->outcomes.count};
    uint64_t block;
    if (!take_number(&text, &outcome.branch.line))
        return false;
    bool is_exception = false;
    for (; text.size > 0 && isalpha(text.data[0]); text = skip(text, 1))
        is_exception |= text.data[0] == 'e';
    const uint8_t *comma = take_count(&text, &block) ? memrchr(text.data, ',', text.size) : NULL;
    if (!comma)
        return false;
    outcome.branch.decision = (uint32_t)block;
    outcome.name = (struct ew_bytes){text.data, (size_t)(comma - text.data)};
    text = skip(text, outcome.name.size + 1);
    outcome.branch.reached = text.size != 1 || text.data[0] != '-';
    if (outcome.branch.reached && !take_count(&text, &outcome.branch.count))
        return false;
    if (!is_exception && outcome.branch.line > 0)
        EW_PUSH(&r->arena, r->outcomes, outcome);
    return true;
}

/* "LINE,GROUP SIZE,SENSE,COUNT,INDEX,TEXT". A large group becomes several decisions. */
static bool read_condition(struct record *r, struct ew_bytes text)
{
    enum { MOST_TERMS = 64 };
    uint32_t line, size, index;
    uint64_t count;
    if (!take_number(&text, &line))
        return false;
    take(&text, "U");
    if (!take_number(&text, &size))
        return false;
    bool value = take(&text, "t,");
    if ((!value && !take(&text, "f,")) || !take_count(&text, &count) ||
        !take_number(&text, &index) || index >= size)
        return false;
    uint32_t first = index - index % MOST_TERMS;
    uint64_t bit = (uint64_t)(count > 0) << index % MOST_TERMS;
    EW_PUSH(&r->arena, r->file.conditions,
            (struct ew_covered_condition){.line = line,
                                          .decision = size + first,
                                          .terms = EW_MIN(size - first, MOST_TERMS),
                                          .seen_true = value ? bit : 0,
                                          .seen_false = value ? 0 : bit});
    return true;
}

/* A hash of the line numbers from the function that `line` is in up to the next function. */
struct layout {
    uint64_t hash;
    uint32_t end_line;
};

static uint64_t layout_at(const struct ew_covered_file *file, struct layout *last, uint32_t line)
{
    if (line < last->end_line)
        return last->hash;
    size_t next, at;
    EW_FIRST_WHERE(next, file->functions.count, file->functions.at[next].line > line);
    uint32_t start = next > 0 ? file->functions.at[next - 1].line : 0;
    *last = (struct layout){0, next < file->functions.count ? file->functions.at[next].line
                                                            : UINT32_MAX};
    EW_FIRST_WHERE(at, file->lines.count, file->lines.at[at].line >= start);
    for (; at < file->lines.count && file->lines.at[at].line < last->end_line; at++)
        last->hash = ew_hash(&file->lines.at[at].line, sizeof(uint32_t), last->hash);
    return last->hash;
}

static int by_line_and_order(const void *left, const void *right)
{
    const struct ew_covered_branch *a = left, *b = right;
    return EW_COMPARE(ew_pair_key(a->line, a->outcome), ew_pair_key(b->line, b->outcome));
}

/* Reads a name such as "12:9 true". */
static bool take_place(struct ew_coverage *coverage, struct outcome *outcome)
{
    const uint8_t *colon = memchr(outcome->name.data, ':', outcome->name.size);
    if (!colon || !isdigit(outcome->name.data[0]) || !isdigit(colon[1]))
        return false;
    char *end;
    uint32_t column = (uint32_t)strtoul((const char *)colon + 1, &end, 10);
    struct ew_bytes rest = skip(outcome->name, (size_t)((const uint8_t *)end - outcome->name.data));
    bool value = take(&rest, " true");
    if ((!value && !take(&rest, " false")) || rest.size > 0)
        return false;
    struct ew_covered_branch *branch = &outcome->branch;
    branch->column = column;
    branch->decision = 0;
    branch->outcome = !value;
    branch->words =
        ew_coverage_words(coverage, (struct ew_outcome_words){value ? "true" : "false", "", ""});
    return true;
}

static void add_outcomes(struct record *r, struct ew_covered_file *into)
{
    struct outcome *all = r->outcomes.at;
    struct layout layout = {0};
    ew_sort_by_leading_number(all, r->outcomes.count, sizeof *all, by_line_and_order);
    for (size_t first = 0, end; first < r->outcomes.count; first = end) {
        uint32_t line = all[first].branch.line;
        uint64_t shape = layout_at(&r->file, &layout, line);
        for (end = first; end < r->outcomes.count && all[end].branch.line == line; end++)
            shape =
                ew_hash(all[end].name.data, all[end].name.size, shape + all[end].branch.decision);
        for (size_t i = first; i < end; i++) {
            if (!take_place(r->target.coverage, &all[i])) {
                all[i].branch.outcome = (uint32_t)(i - first);
                all[i].branch.shape = (uint32_t)shape | 1;
            }
            EW_PUSH(&r->target.coverage->arena, into->branches, all[i].branch);
        }
    }
}

static void add_record(struct record *r, struct ew_covered_file *into)
{
    struct ew_coverage *coverage = r->target.coverage;
    EW_REMOVE(function, r->file.functions, !function->name || function->line == 0);
    ew_covered_file_settle(&r->file);
    EW_RESERVE(&coverage->arena, into->lines, r->file.lines.count);
    EW_EACH (line, r->file.lines)
        EW_PUSH(&coverage->arena, into->lines, *line);
    EW_EACH (function, r->file.functions) {
        const char *name = ew_llvm_bare_name(function->name),
                   *mark = strstr(name, EW_LAMBDA_SUFFIX);
        if (mark && !mark[strlen(EW_LAMBDA_SUFFIX)])
            name = ew_copy(&r->arena, name, (size_t)(mark - name));
        function->name = ew_coverage_name(coverage, name);
        EW_PUSH(&coverage->arena, into->functions, *function);
    }
    add_outcomes(r, into);
    struct layout layout = {0};
    EW_EACH (condition, r->file.conditions) {
        condition->shape = (uint32_t)layout_at(&r->file, &layout, condition->line);
        EW_PUSH(&coverage->arena, into->conditions, *condition);
    }
    ew_covered_file_trim(into);
}

static void end_record(struct record *r)
{
    struct ew_covered_file *into = r->target.find ? r->target.find(r->target.context, r->name)
                                                  : ew_coverage_file(r->target.coverage, r->name);
    if (into)
        add_record(r, into);
    ew_arena_clear(&r->arena);
    *r = (struct record){.target = r->target, .arena = r->arena};
}

/* Totals, checksums and the like are passed over. */
static bool read_entry(struct record *r, struct ew_bytes line)
{
    if (take(&line, "DA:"))
        return r->name && read_line(r, line);
    if (take(&line, "BRDA:"))
        return r->name && read_outcome(r, line);
    if (take(&line, "MCDC:"))
        return r->name && read_condition(r, line);
    bool is_indexed = take(&line, "FNL:");
    if (is_indexed || take(&line, "FN:"))
        return r->name && read_function(r, line, is_indexed);
    is_indexed = take(&line, "FNA:");
    if (is_indexed || take(&line, "FNDA:"))
        return r->name && read_calls(r, line, is_indexed);
    if (take(&line, "SF:") || take(&line, "KF:")) {
        bool is_first = !r->name;
        r->name = ew_copy(&r->arena, line.data, line.size);
        return is_first && line.size > 0;
    }
    if (r->name && take(&line, "end_of_record"))
        end_record(r);
    return true;
}

bool ew_is_tracefile(struct ew_bytes start)
{
    take(&start, "\xef\xbb\xbf");
    for (start = trim(start); take(&start, "#"); start = trim(start))
        while (start.size > 0 && start.data[0] != '\n' && start.data[0] != '\r')
            start = skip(start, 1);
    return take(&start, "TN:") || take(&start, "SF:");
}

int ew_tracefile_parse(struct ew_tracefile_target target, struct ew_bytes text, const char *path,
                       struct ew_error *error)
{
    struct record r = {.target = target};
    struct ew_arena arena = {0};
    ew_lines lines = ew_split_lines(&arena, text);
    int status =
        ew_is_tracefile(text)
            ? 0
            : ew_fail(error,
                      "%s: not an LCOV tracefile; make one with 'edgewise report --format lcov'",
                      path);
    for (size_t i = 0; status == 0 && i < lines.count; i++)
        if (!read_entry(&r, trim(lines.at[i])))
            status =
                ew_fail(error, "%s:%zu: malformed LCOV record; make the file again", path, i + 1);
    if (status == 0 && r.name)
        status = ew_fail(error, "%s: the tracefile is cut short; make it again", path);
    ew_arena_free(&r.arena);
    ew_arena_free(&arena);
    return status;
}

int ew_tracefile_read(struct ew_coverage *coverage, const char *path, struct ew_error *error)
{
    struct ew_bytes text;
    if (ew_file_read(&coverage->arena, path, &text, error) != 0 ||
        ew_tracefile_parse((struct ew_tracefile_target){.coverage = coverage}, text, path, error) !=
            0)
        return -1;
    EW_EACH (file, coverage->files)
        ew_covered_file_settle(*file);
    return 0;
}
