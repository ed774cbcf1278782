#include "profdata/text/text_profile.h"

#include "base/text/lines.h"
#include "profdata/abi/samples.h"
#include "profdata/format/frame.h"
#include "profdata/text/text_mapping.h"

#include <ctype.h>

bool ew_is_text_profile(struct ew_bytes start)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf", first_word[] = EW_TEXT_PROFILE_START;
    size_t at = start.size >= 3 && memcmp(start.data, byte_order_mark, 3) == 0 ? 3 : 0;
    while (at < start.size && isspace(start.data[at]))
        at++;
    return start.size - at >= sizeof first_word - 1 &&
           memcmp(start.data + at, first_word, sizeof first_word - 1) == 0;
}

typedef EW_VECTOR(uint64_t) numbers;

struct parsed_context {
    struct ew_inline_stack stack;
    numbers counts;
};

/* The function whose lines are being read. Probes are numbered as they come. */
struct parsed_function {
    size_t line;
    struct ew_function function;
    bool has_hashes;
    EW_VECTOR(struct ew_source_block) blocks;
    EW_VECTOR(struct ew_anchor) anchors;
    ew_edges ends;
    EW_VECTOR(struct ew_source_edge) edges;
    EW_VECTOR(struct ew_site) sites;
    EW_VECTOR(ew_histogram) samples;
    ew_histogram windows;
    EW_VECTOR(struct parsed_context) contexts;
    numbers counts;
};

struct parser {
    struct ew_arena arena; /* for the current function */
    struct ew_profile profile;
    uint64_t weight;
    struct ew_words words;
    struct parsed_function f;
};

static uint32_t take_u32(struct parser *p)
{
    return (uint32_t)ew_words_number(&p->words, UINT32_MAX);
}

static uint64_t take_count(struct parser *p)
{
    return ew_multiply_saturating(ew_words_number(&p->words, UINT64_MAX), p->weight);
}

static struct ew_line take_line(struct parser *p)
{
    uint32_t file = take_u32(p);
    return (struct ew_line){file, take_u32(p)};
}

static uint32_t take_probe(struct parser *p)
{
    if (!ew_words_take(&p->words, "count"))
        return EW_NONE;
    EW_PUSH(&p->arena, p->f.counts, take_count(p));
    return (uint32_t)p->f.counts.count - 1;
}

/* A number, NAME, or UNIT;NAME for a static function. */
static uint32_t take_function_id(struct parser *p)
{
    if (ew_words_at_number(&p->words))
        return take_u32(p);
    const char *name = ew_words_string(&p->words), *split = strchr(name, ';');
    return split ? ew_target_id(split + 1, ew_copy(&p->arena, name, (size_t)(split - name)))
                 : ew_callee_id(name);
}

static void parse_function(struct parser *p)
{
    struct ew_function *function = &p->f.function;
    function->key.name = ew_words_string(&p->words);
    function->key.unit = ew_words_take(&p->words, "unit") ? ew_words_string(&p->words) : "";
    for (enum ew_purpose purpose = EW_TRAINING; purpose < EW_PURPOSE_COUNT; purpose++)
        if (ew_words_take(&p->words, ew_purpose_names[purpose]))
            function->key.purpose = purpose;
    function->artificial = ew_words_take(&p->words, "artificial");
}

static void parse_hashes(struct parser *p)
{
    struct ew_function_key *key = &p->f.function.key;
    p->f.has_hashes = true;
    key->graph_hash = ew_words_number(&p->words, UINT64_MAX);
    key->body_hash = take_u32(p);
    key->callees_hash = take_u32(p);
}

static void parse_file(struct parser *p)
{
    const char *name = ew_words_string(&p->words);
    EW_PUSH(&p->arena, p->f.function.files,
            (struct ew_source_file){name, ew_words_number(&p->words, UINT64_MAX)});
}

static void parse_start(struct parser *p)
{
    p->f.function.start = take_line(p);
}

static void add_stretch(struct parser *p, uint32_t probe)
{
    struct ew_function *function = &p->f.function;
    p->f.blocks.at[p->f.blocks.count - 1].stretch_count++;
    EW_PUSH(&p->arena, function->stretches,
            (struct ew_stretch){(uint32_t)function->lines.count, 0, probe});
}

/* A block that lists no stretch has one, without lines. */
static void close_stretches(struct parser *p)
{
    if (p->f.blocks.count > 0 && p->f.blocks.at[p->f.blocks.count - 1].stretch_count == 0)
        add_stretch(p, EW_NONE);
}

static void parse_block(struct parser *p)
{
    struct ew_function *function = &p->f.function;
    close_stretches(p);
    if (ew_words_at_number(&p->words) && take_u32(p) != p->f.blocks.count)
        ew_words_fail(&p->words, "the next block's number");
    struct ew_source_block block = {.first_stretch = (uint32_t)function->stretches.count};
    struct ew_anchor anchor = {.first_callee = (uint32_t)function->callees.count};
    uint32_t probe = take_probe(p);
    if (ew_words_take(&p->words, "body"))
        anchor.body = (uint16_t)ew_words_number(&p->words, UINT16_MAX);
    block.may_not_return = ew_words_take(&p->words, "may-not-return");
    if (ew_words_take(&p->words, "decision"))
        block.decision = take_line(p);
    for (bool calls = ew_words_take(&p->words, "calls"); calls && ew_words_are_left(&p->words);
         anchor.callee_count++)
        EW_PUSH(&p->arena, function->callees, take_function_id(p));
    EW_PUSH(&p->arena, p->f.blocks, block);
    EW_PUSH(&p->arena, p->f.anchors, anchor);
    if (probe != EW_NONE)
        add_stretch(p, probe);
}

static void parse_stretch(struct parser *p)
{
    struct ew_function *function = &p->f.function;
    if (p->f.ends.count > 0 && p->f.ends.at[p->f.ends.count - 1].src == p->f.blocks.count - 1)
        ew_words_fail(&p->words, "a block's stretches before its edges");
    add_stretch(p, take_probe(p));
    for (bool lines = ew_words_take(&p->words, "lines"); lines && ew_words_are_left(&p->words);
         function->stretches.at[function->stretches.count - 1].line_count++)
        EW_PUSH(&p->arena, function->lines, take_line(p));
}

static void parse_edge(struct parser *p)
{
    ew_edges_add(&p->arena, &p->f.ends, (uint32_t)p->f.blocks.count - 1, take_u32(p));
    uint32_t probe = take_probe(p);
    EW_PUSH(&p->arena, p->f.edges,
            (struct ew_source_edge){probe, ew_words_take(&p->words, "unwinds")});
}

static void parse_site(struct parser *p)
{
    struct ew_site site = {0};
    while (site.kind < EW_VALUE_KIND_COUNT &&
           !(ew_value_kinds[site.kind].is_described &&
             ew_words_take(&p->words, ew_value_kinds[site.kind].name)))
        site.kind++;
    if (site.kind == EW_VALUE_KIND_COUNT)
        ew_words_fail(&p->words, "the kind of a site");
    site.block = take_u32(p);
    if (ew_words_are_left(&p->words))
        site.line = take_line(p);
    EW_PUSH(&p->arena, p->f.sites, site);
    EW_PUSH(&p->arena, p->f.samples, (ew_histogram){0});
}

static void parse_value(struct parser *p)
{
    struct ew_value_count bin = {.value = take_function_id(p)};
    bin.count = take_count(p);
    if (p->f.samples.count == 0)
        ew_words_fail(&p->words, "a site before its values");
    else
        ew_histogram_add(&p->arena, &p->f.samples.at[p->f.samples.count - 1], bin, 1);
}

static void parse_pattern(struct parser *p)
{
    struct ew_value_count bin = {.value = (uint64_t)take_u32(p) * EW_MISS_LEVELS};
    bin.value += ew_words_number(&p->words, EW_MISS_LEVELS - 1);
    bin.count = take_count(p);
    ew_histogram_add(&p->arena, &p->f.windows, bin, 1);
}

/* Each call is an id, or "from CALLER [N]": CALLER's first or Nth call of the previous function in
 * the stack. */
static void parse_context(struct parser *p)
{
    struct parsed_context context = {0};
    uint32_t callee = ew_callee_id(p->f.function.key.name);
    for (uint32_t depth = 0; depth == 0 || !ew_words_take(&p->words, "counts"); depth++) {
        if (depth == EW_MOST_CONTEXT_DEPTH || p->words.expected) {
            ew_words_fail(&p->words, "the word 'counts'");
            return;
        }
        if (ew_words_take(&p->words, "from")) {
            uint32_t caller = take_function_id(p);
            uint32_t ordinal = ew_words_at_number(&p->words) ? take_u32(p) - 1 : 0;
            context.stack.calls[depth] = ew_call_id(caller, callee, ordinal);
            callee = caller;
        } else if ((context.stack.calls[depth] = take_u32(p)) == 0) {
            ew_words_fail(&p->words, "the id of a call");
        }
    }
    while (ew_words_are_left(&p->words))
        EW_PUSH(&p->arena, context.counts, take_count(p));
    EW_PUSH(&p->arena, p->f.contexts, context);
}

/* Returns false if the function is inconsistent. Most checks are done by encoding its description
 * and decoding it again. */
static bool add_function(struct parser *p)
{
    struct parsed_function *f = &p->f;
    struct ew_function *function = &f->function;
    close_stretches(p);
    EW_EACH (edge, f->ends)
        if (edge->dst >= f->blocks.count)
            return false;
    function->cfg = ew_cfg_build(&p->arena, (uint32_t)f->blocks.count, f->ends.at, f->ends.count);
    function->blocks = f->blocks.at;
    function->anchors = f->anchors.at;
    function->edges = f->edges.at;
    function->sites = f->sites.at;
    function->key.probe_count = (uint32_t)f->counts.count;
    function->key.site_count = (uint32_t)f->sites.count;
    EW_EACH (branch, function->mapping.branches)
        if (branch->outcome_count == 0)
            return false;
    if (!f->has_hashes)
        function->key.graph_hash = ew_graph_hash(&p->arena, &function->cfg);
    struct ew_writer description = {.arena = &p->arena};
    ew_function_encode(&description, function);
    if (!ew_function_decode(&p->arena, ew_written(&description), &(struct ew_function){0}))
        return false;

    struct ew_details details = {.windows = f->windows};
    EW_EACH (context, f->contexts) {
        if (context->counts.count != f->counts.count)
            return false;
        EW_PUSH(&p->arena, details.contexts,
                (struct ew_context){context->stack, context->counts.at});
    }
    struct ew_record record = {.key = function->key,
                               .description = ew_written(&description),
                               .counts = f->counts.at,
                               .samples = f->samples.at,
                               .details = &details};
    ew_profile_add_records(&p->profile, (ew_records){.at = &record, .count = 1});
    return true;
}

static void parse_statement(struct parser *p)
{
    static const struct {
        const char *keyword;
        void (*parse)(struct parser *p);
        bool needs_block;
    } statements[] = {{"block", parse_block, false},    {"stretch", parse_stretch, true},
                      {"edge", parse_edge, true},       {"hashes", parse_hashes, false},
                      {"file", parse_file, false},      {"start", parse_start, false},
                      {"site", parse_site, true},       {"value", parse_value, true},
                      {"pattern", parse_pattern, true}, {"context", parse_context, true}};
    for (size_t i = 0; i < EW_LENGTH(statements); i++) {
        if (!ew_words_take(&p->words, statements[i].keyword))
            continue;
        if (!p->f.line || (statements[i].needs_block && p->f.blocks.count == 0))
            ew_words_fail(&p->words, p->f.line ? "a block first" : "a function first");
        else
            statements[i].parse(p);
        return;
    }
    if (p->f.line && ew_text_mapping_parse(&p->words, &p->f.function.mapping))
        take_probe(p);
    else if (ew_words_take(&p->words, "runs"))
        p->profile.runs = take_count(p);
    else if (ew_words_take(&p->words, "lost"))
        p->profile.losses = (unsigned)ew_words_number(&p->words, INT32_MAX);
    else
        ew_words_fail(&p->words, "a keyword");
}

static int parse_lines(struct parser *p, ew_lines lines, const char *path, struct ew_error *error)
{
    bool has_ended = false;
    for (size_t i = 0; i < lines.count; i++) {
        struct ew_words *words = &p->words;
        *words = (struct ew_words){&p->arena, ew_read(lines.at[i]), NULL};
        if (!ew_words_are_left(words))
            continue;
        if (has_ended)
            ew_words_fail(words, "nothing after 'end'");
        bool starts_function = ew_words_take(words, "function");
        if (starts_function || (has_ended = ew_words_take(words, "end"))) {
            if (p->f.line && !add_function(p))
                return ew_fail(
                    error,
                    "%s:%zu: this function's blocks, files, lines or counts do not fit "
                    "together; correct it, or make it again with 'edgewise merge --text'",
                    path, p->f.line);
            ew_arena_clear(&p->arena);
            p->f = (struct parsed_function){.line = i + 1};
            if (starts_function)
                parse_function(p);
        } else if (ew_words_take(words, EW_TEXT_PROFILE_START)) {
            uint32_t version = take_u32(p);
            if (!words->expected && ew_check_version(version, path, error) != 0)
                return -1;
        } else {
            parse_statement(p);
        }
        if (ew_words_are_left(words))
            ew_words_fail(words, "the end of the line");
        if (words->expected)
            return ew_fail(
                error,
                "%s:%zu: expected %s; correct it, or make it again with 'edgewise merge --text'",
                path, i + 1, words->expected);
    }
    return has_ended ? 0 : ew_fail_damaged(error, path, "it is cut short before its line 'end'");
}

int ew_text_profile_add(struct ew_profile *profile, struct ew_bytes file, uint64_t weight,
                        const char *path, struct ew_error *error)
{
    struct parser p = {.weight = weight};
    int status = parse_lines(&p, ew_split_lines(&p.profile.arena, file), path, error);
    if (status == 0)
        ew_profile_absorb(profile, &p.profile);
    ew_profile_free(&p.profile);
    ew_arena_free(&p.arena);
    return status;
}
