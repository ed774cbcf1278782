#include "profdata/model/function.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/os/path.h"

void ew_function_number_probes(struct ew_function *function)
{
    uint32_t next = 0;
    for (uint32_t b = 0; b < function->cfg.block_count; b++) {
        struct ew_stretch *stretch = function->stretches.at + function->blocks[b].first_stretch;
        for (uint32_t i = 0; i < function->blocks[b].stretch_count; i++)
            if (stretch[i].probe != EW_NONE)
                stretch[i].probe = next++;
        EW_EACH_OUT (e, &function->cfg, b)
            if (function->edges[e].probe != EW_NONE)
                function->edges[e].probe = next++;
    }
    EW_EACH (count, function->mapping.counts)
        if (count->kind == EW_COUNT_PROBE)
            count->left = next++;
    function->key.probe_count = next;
}

static void encode_line(struct ew_writer *out, struct ew_line line, struct ew_line *previous)
{
    bool new_file = line.file != previous->file;
    ew_put_number(out, ew_zigzag(line.number, previous->number) << 1 | new_file);
    if (new_file)
        ew_put_number(out, line.file);
    *previous = line;
}

static void encode_block(struct ew_writer *out, const struct ew_function *function, uint32_t b,
                         struct ew_line *previous)
{
    const struct ew_source_block *block = &function->blocks[b];
    ew_put_number(out, (uint64_t)block->stretch_count << 2 | (block->decision.number != 0) << 1 |
                           block->may_not_return);
    for (uint32_t i = 0; i < block->stretch_count; i++) {
        const struct ew_stretch *stretch = &function->stretches.at[block->first_stretch + i];
        ew_put_number(out, (uint64_t)stretch->line_count << 1 | (stretch->probe != EW_NONE));
        for (uint32_t l = 0; l < stretch->line_count; l++)
            encode_line(out, function->lines.at[stretch->first_line + l], previous);
    }
    if (block->decision.number != 0)
        encode_line(out, block->decision, previous);
    ew_put_number(out, ew_out_degree(&function->cfg, b));
    EW_EACH_OUT (e, &function->cfg, b)
        ew_put_number(out, ew_zigzag(function->cfg.edge[e].dst, b) << 2 |
                               function->edges[e].unwinds << 1 |
                               (function->edges[e].probe != EW_NONE));
}

static void encode_anchors(struct ew_writer *out, const struct ew_function *function)
{
    for (uint32_t b = 0; b < function->cfg.block_count; b++) {
        const struct ew_anchor *anchor = &function->anchors[b];
        ew_put_raw(out, &anchor->body, sizeof anchor->body);
        ew_put_number(out, anchor->callee_count);
        for (uint32_t i = 0; i < anchor->callee_count; i++)
            ew_put_u32(out, function->callees.at[anchor->first_callee + i]);
    }
}

void ew_function_encode(struct ew_writer *out, const struct ew_function *function)
{
    ew_put_string(out, function->key.name);
    ew_put_string(out, function->key.unit);
    ew_put_u64(out, function->key.graph_hash);
    ew_put_u32(out, function->key.body_hash);
    ew_put_u32(out, function->key.callees_hash);
    ew_put_number(out, function->key.purpose);
    ew_put_number(out, function->key.probe_count);
    ew_put_number(out, function->key.site_count);

    ew_put_number(out, function->artificial);
    ew_put_number(out, function->files.count);
    EW_EACH (file, function->files) {
        ew_put_string(out, file->name);
        ew_put_u64(out, file->content_hash);
    }
    struct ew_line previous = {0, 0};
    encode_line(out, function->start, &previous);
    ew_put_number(out, function->cfg.block_count);
    for (uint32_t b = 0; b < function->cfg.block_count; b++)
        encode_block(out, function, b, &previous);
    for (uint32_t s = 0; s < function->key.site_count; s++) {
        ew_put_number(out, function->sites[s].kind);
        ew_put_number(out, function->sites[s].block);
        encode_line(out, function->sites[s].line, &previous);
    }
    encode_anchors(out, function);
    if (ew_has_mapping(function))
        ew_mapping_encode(out, &function->mapping);
}

static void decode_key(struct ew_reader *in, struct ew_function_key *key)
{
    key->name = ew_get_string(in);
    key->unit = ew_get_string(in);
    key->graph_hash = ew_get_u64(in);
    key->body_hash = ew_get_u32(in);
    key->callees_hash = ew_get_u32(in);
    key->purpose = (enum ew_purpose)ew_get_below(in, EW_PURPOSE_COUNT);
    key->probe_count = ew_get_count(in);
    key->site_count = ew_get_count(in);
}

bool ew_function_decode_key(struct ew_bytes description, struct ew_function_key *key)
{
    struct ew_reader in = ew_read(description);
    decode_key(&in, key);
    return !in.failed;
}

struct decoder {
    struct ew_arena *arena;
    struct ew_reader in;
    struct ew_function *function;
    struct ew_line previous;
    ew_edges edges;
    EW_VECTOR(struct ew_source_edge) edge_facts;
    uint32_t block_count, probes_seen;
};

static inline struct ew_line decode_line(struct decoder *d)
{
    uint64_t code = ew_get_number(&d->in);
    d->previous.number = ew_unzigzag(code >> 1, d->previous.number);
    if (code & 1)
        d->previous.file = ew_get_below(&d->in, d->function->files.count);
    if (d->previous.number != 0 && d->function->files.count == 0)
        ew_reject(&d->in);
    return d->previous;
}

static uint32_t decode_probe(struct decoder *d, uint64_t code)
{
    return code & 1 ? d->probes_seen++ : EW_NONE;
}

static void decode_stretch(struct decoder *d)
{
    struct ew_function *function = d->function;
    uint32_t code = ew_get_below(&d->in, EW_NONE);
    struct ew_stretch stretch = {(uint32_t)function->lines.count, code >> 1, decode_probe(d, code)};
    EW_PUSH(d->arena, function->stretches, stretch);
    for (uint32_t l = 0; l < stretch.line_count && !d->in.failed; l++) {
        struct ew_line line = decode_line(d);
        if (line.number == 0)
            ew_reject(&d->in);
        EW_PUSH(d->arena, function->lines, line);
    }
}

static void decode_block(struct decoder *d, uint32_t b)
{
    uint32_t code = ew_get_below(&d->in, EW_NONE);
    struct ew_source_block *block = &d->function->blocks[b];
    *block = (struct ew_source_block){.first_stretch = (uint32_t)d->function->stretches.count,
                                      .stretch_count = code >> 2,
                                      .may_not_return = code & 1};
    if (block->stretch_count == 0)
        ew_reject(&d->in);
    for (uint32_t i = 0; i < block->stretch_count && !d->in.failed; i++)
        decode_stretch(d);
    if (code & 2)
        block->decision = decode_line(d);
    for (uint32_t left = ew_get_count(&d->in); left > 0; left--) {
        uint64_t edge = ew_get_number(&d->in);
        uint32_t dst = ew_unzigzag(edge >> 2, b);
        if (dst == 0 || dst >= d->block_count)
            ew_reject(&d->in);
        EW_PUSH(d->arena, d->edges, (struct ew_edge){b, dst});
        EW_PUSH(d->arena, d->edge_facts, (struct ew_source_edge){decode_probe(d, edge), edge & 2});
    }
}

static void decode_anchors(struct decoder *d)
{
    struct ew_function *function = d->function;
    function->anchors = EW_NEW(d->arena, struct ew_anchor, d->block_count);
    for (uint32_t b = 0; b < d->block_count; b++) {
        struct ew_anchor *anchor = &function->anchors[b];
        ew_get_into(&d->in, &anchor->body, sizeof anchor->body);
        anchor->first_callee = (uint32_t)function->callees.count;
        anchor->callee_count = ew_get_below(&d->in, ew_left(&d->in) + 1);
        for (uint32_t i = 0; i < anchor->callee_count; i++)
            EW_PUSH(d->arena, function->callees, ew_get_u32(&d->in));
    }
}

static void decode_files(struct decoder *d)
{
    *d->function = (struct ew_function){0};
    decode_key(&d->in, &d->function->key);
    d->function->artificial = ew_get_below(&d->in, 2);
    for (uint32_t left = ew_get_count(&d->in); left > 0 && !d->in.failed; left--) {
        const char *name = ew_get_string(&d->in);
        EW_PUSH(d->arena, d->function->files, (struct ew_source_file){name, ew_get_u64(&d->in)});
    }
}

ew_source_files ew_function_files(struct ew_arena *arena, struct ew_bytes description)
{
    struct ew_function function;
    decode_files(
        &(struct decoder){.arena = arena, .in = ew_read(description), .function = &function});
    return function.files;
}

/* Makes the room that most functions need, so that the vectors seldom move. */
static void reserve_for_blocks(struct decoder *d)
{
    size_t blocks = d->block_count, edges = blocks + blocks / 2 + blocks / 8;
    EW_RESERVE(d->arena, d->function->stretches, blocks);
    EW_RESERVE(d->arena, d->function->lines, blocks);
    EW_RESERVE(d->arena, d->edges, edges);
    EW_RESERVE(d->arena, d->edge_facts, edges);
}

bool ew_function_decode(struct ew_arena *arena, struct ew_bytes description,
                        struct ew_function *function)
{
    /* About what a block takes once it is decoded and its counts are solved. */
    enum { BYTES_FOR_A_BLOCK = 208 };
    struct decoder d = {.arena = arena, .in = ew_read(description), .function = function};
    decode_files(&d);
    function->start = decode_line(&d);
    d.block_count = ew_get_count(&d.in);
    ew_arena_expect(arena, (size_t)d.block_count * BYTES_FOR_A_BLOCK);
    function->blocks = EW_NEW(arena, struct ew_source_block, d.block_count);
    reserve_for_blocks(&d);
    for (uint32_t b = 0; b < d.block_count && !d.in.failed; b++)
        decode_block(&d, b);
    function->sites = EW_NEW(arena, struct ew_site, function->key.site_count);
    for (uint32_t s = 0; s < function->key.site_count; s++) {
        function->sites[s].kind = (enum ew_site_kind)ew_get_below(&d.in, EW_VALUE_KIND_COUNT);
        if (!ew_value_kinds[function->sites[s].kind].is_described)
            ew_reject(&d.in);
        function->sites[s].block = ew_get_below(&d.in, d.block_count);
        function->sites[s].line = decode_line(&d);
    }
    decode_anchors(&d);
    struct ew_mapping_limits limits = {function->files.count, function->stretches.count,
                                       d.edges.count, d.probes_seen};
    if (ew_left(&d.in) > 0)
        ew_mapping_decode(arena, &d.in, &limits, &function->mapping);
    if (!ew_read_whole(&d.in) || d.block_count == 0 || limits.probes != function->key.probe_count)
        return false;
    function->cfg = ew_cfg_build(arena, d.block_count, d.edges.at, d.edges.count);
    function->edges = d.edge_facts.at;
    return true;
}

uint32_t ew_target_id(const char *name, const char *unit)
{
    return (uint32_t)ew_hash(name, strlen(name), ew_string_key(ew_path_base(unit))) & INT32_MAX;
}

uint32_t ew_callee_id(const char *name)
{
    return ew_target_id(name, "");
}

uint32_t ew_call_id(uint32_t caller, uint32_t callee, uint32_t ordinal)
{
    const uint32_t parts[] = {caller, callee, ordinal};
    return (uint32_t)ew_hash(parts, sizeof parts, 0) | 1;
}

uint64_t ew_graph_hash(struct ew_arena *arena, const struct ew_cfg *cfg)
{
    struct ew_writer shape = {.arena = arena};
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        ew_put_number(&shape, ew_out_degree(cfg, b));
        EW_EACH_OUT (e, cfg, b)
            ew_put_number(&shape, cfg->edge[e].dst);
    }
    return ew_hash(shape.at, shape.count, 0);
}
