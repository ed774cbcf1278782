#include "profdata/io/save.h"

#include "base/os/file.h"
#include "profdata/text/text_profile.h"

/* A chunk holds about CHUNK_BYTES of descriptions: enough for the compressor to find repeats
 * between functions, few enough to unpack in a fraction of a millisecond. A directory page takes
 * about as long. */
enum { CHUNK_BYTES = 64 << 10, PAGE_ENTRIES = 4096 };

/* The chunk numbers in `lookup_keys` are relative to the slice. */
struct packed_slice {
    EW_VECTOR(struct ew_chunk) chunks;
    ew_directory lookup_keys;
};

struct packer {
    struct ew_merged merged;
    struct packed_slice *slices;
    size_t slice_count;
    ew_directory *pages;
    struct ew_arena arenas[EW_MOST_WORKERS];
    struct ew_distribution distributions[EW_MOST_WORKERS];
};

static void list_lookup_keys(struct ew_arena *arena, ew_directory *directory,
                             const struct ew_record *record, size_t chunk)
{
    if (ew_record_weight(record) == 0)
        return;
    struct ew_lookup_keys lookup_keys = ew_lookup_keys_of(&record->key);
    for (size_t i = 0; i < EW_LENGTH(lookup_keys.at); i++)
        if (lookup_keys.at[i] != 0)
            EW_PUSH(arena, *directory,
                    (struct ew_directory_entry){lookup_keys.at[i], (uint32_t)chunk});
}

static int pack_slice(void *context, const struct ew_slice *slice, struct ew_task task)
{
    struct packer *p = context;
    struct ew_arena *arena = &p->arenas[task.worker];
    struct packed_slice *packed = &p->slices[task.index];
    ew_records records = slice->records;
    ew_directory lookup_keys = {0};
    ew_distribution_add_records(&p->distributions[task.worker], records);
    for (size_t i = 0, first = 0, bytes = 0; i < records.count; i++) {
        list_lookup_keys(task.scratch, &lookup_keys, &records.at[i], packed->chunks.count);
        bytes += records.at[i].description.size;
        if (bytes < CHUNK_BYTES && i + 1 < records.count)
            continue;
        ew_records run = {.at = records.at + first, .count = i + 1 - first};
        EW_PUSH(arena, packed->chunks, ew_chunk_pack(arena, run, &slice->cache));
        first = i + 1;
        bytes = 0;
    }
    packed->lookup_keys = (ew_directory){
        .at = (void *)ew_copy(arena, lookup_keys.at, lookup_keys.count * sizeof *lookup_keys.at),
        .count = lookup_keys.count};
    return 0;
}

/* Renumbers the chunks across the whole file, and distributes the lookup keys to their pages. */
static void join_slices(struct packer *p, struct ew_arena *arena)
{
    size_t entries = 0;
    for (size_t s = 0; s < p->slice_count; s++)
        entries += p->slices[s].lookup_keys.count;
    size_t page_count = entries / PAGE_ENTRIES + 1;
    p->pages = EW_NEW(arena, ew_directory, page_count);
    for (size_t page = 0; page < page_count; page++) {
        EW_RESERVE(arena, p->pages[page], EW_MIN(entries, PAGE_ENTRIES + PAGE_ENTRIES / 4));
        EW_PUSH(arena, p->merged.pages, (struct ew_part){0});
    }
    for (size_t s = 0; s < p->slice_count; s++) {
        EW_EACH (entry, p->slices[s].lookup_keys) {
            ew_directory *page = &p->pages[ew_page_of_key(entry->lookup_key, page_count)];
            entry->chunk += (uint32_t)p->merged.chunks.count;
            EW_PUSH(arena, *page, *entry);
        }
        EW_EACH (chunk, p->slices[s].chunks)
            EW_PUSH(arena, p->merged.chunks, *chunk);
    }
}

static int pack_page(void *context, struct ew_task task)
{
    struct packer *p = context;
    p->merged.pages.at[task.index] = ew_page_pack(&p->arenas[task.worker], p->pages[task.index]);
    return 0;
}

int ew_sum_write(const struct ew_sum *sum, FILE *out, struct ew_error *error)
{
    struct packer p = {
        .merged = {.runs = sum->held.runs, .losses = sum->held.losses, .tests = sum->tests},
        .slice_count = ew_slice_count(sum)};
    p.slices = EW_NEW(&p.arenas[0], struct packed_slice, p.slice_count);
    int status = ew_sum_sweep(sum, "writing", pack_slice, &p, error);
    p.merged.summary = ew_distribution_summarize(p.distributions, EW_MOST_WORKERS);
    if (status == 0) {
        join_slices(&p, &p.arenas[0]);
        ew_parallel("indexing", p.merged.pages.count, pack_page, &p, error);
        ew_merged_write(out, &p.merged);
    }
    for (int worker = 0; worker < EW_MOST_WORKERS; worker++)
        ew_arena_free(&p.arenas[worker]);
    return status;
}

struct printer {
    struct ew_arena arenas[EW_MOST_WORKERS];
    struct ew_bytes *slices;
};

static int print_slice(void *context, const struct ew_slice *slice, struct ew_task task)
{
    struct printer *p = context;
    struct ew_writer text = {.arena = task.scratch};
    EW_EACH (record, slice->records)
        if (ew_text_profile_write_record(&text, record, task.error) != 0)
            return -1;
    p->slices[task.index] = (struct ew_bytes){
        (const uint8_t *)ew_copy(&p->arenas[task.worker], text.at, text.count), text.count};
    return 0;
}

static int write_text(const struct ew_sum *sum, FILE *out, struct ew_error *error)
{
    struct printer p = {0};
    struct ew_writer head = {.arena = &p.arenas[0]};
    p.slices = EW_NEW(head.arena, struct ew_bytes, ew_slice_count(sum));
    ew_text_profile_write_head(&head, &sum->held);
    fwrite(head.at, 1, head.count, out);
    int status = ew_sum_sweep(sum, "writing", print_slice, &p, error);
    for (size_t s = 0; status == 0 && s < ew_slice_count(sum); s++)
        fwrite(p.slices[s].data, 1, p.slices[s].size, out);
    fputs(EW_TEXT_PROFILE_END, out);
    for (int worker = 0; worker < EW_MOST_WORKERS; worker++)
        ew_arena_free(&p.arenas[worker]);
    return status;
}

static int save(const struct ew_sum *sum, const char *path,
                int (*write)(const struct ew_sum *, FILE *, struct ew_error *),
                struct ew_error *error)
{
    struct ew_output output;
    if (ew_output_open(&output, path, error) != 0)
        return -1;
    if (write(sum, output.stream, error) == 0)
        return ew_output_commit(&output, error);
    ew_output_discard(&output);
    return -1;
}

int ew_sum_save(const struct ew_sum *sum, const char *path, struct ew_error *error)
{
    return save(sum, path, ew_sum_write, error);
}

int ew_sum_save_text(const struct ew_sum *sum, const char *path, struct ew_error *error)
{
    return save(sum, path, write_text, error);
}

int ew_profile_save(struct ew_profile *profile, const char *path, struct ew_error *error)
{
    struct ew_sum sum = {.held = *profile};
    ew_sum_cut(&sum);
    int status = ew_sum_save(&sum, path, error);
    *profile = sum.held;
    ew_arena_free(&sum.arena);
    return status;
}
