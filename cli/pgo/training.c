#include "cli/pgo/training.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/text/text.h"
#include "cli/pgo/heap_use.h"
#include "profdata/format/object.h"
#include "profdata/io/save.h"
#include "profdata/model/loss.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* About a millisecond of work. Below this, start-up is as hot as anything, and hardly a call target
 * or branch pattern has been sampled. */
enum { LEAST_TRUSTED_COUNTS = 1000000 };

ew_strings ew_training_flags(const struct ew_stage *stage)
{
    ew_strings flags = {0};
    EW_PUSH_STRINGS(stage->arena, flags, "-O2", "-fedgewise-heap=recorded",
                    ew_format(stage->arena, "-fprofile-generate=%s", ew_stage_path(stage, "raw")));
    return flags;
}

/* A name in earlier/ that nothing has yet. */
static const char *place_aside(const struct ew_stage *stage, const char *kind)
{
    const char *earlier = ew_stage_path(stage, "earlier"), *path;
    if (ew_make_directories(stage->arena, earlier, stage->error) != 0)
        return NULL;
    unsigned number = 1;
    do
        path = ew_format(stage->arena, "%s/%s-%u", earlier, kind, number++);
    while (access(path, F_OK) == 0);
    return path;
}

static int move_counts_aside(const struct ew_stage *stage, const char *raw)
{
    if (access(raw, F_OK) != 0)
        return 0;
    const char *aside = place_aside(stage, "raw");
    if (aside && rename(raw, aside) != 0)
        return ew_fail(stage->error, "%s: cannot move to %s: %s", raw, aside, strerror(errno));
    return aside ? 0 : -1;
}

static int copy_profile_aside(const struct ew_stage *stage, const char *profile)
{
    struct ew_bytes old = {0};
    if (!ew_is_regular_file(profile))
        return 0;
    const char *aside = place_aside(stage, "profile");
    if (!aside || ew_file_map(profile, &old, stage->error) != 0)
        return -1;
    int status = ew_file_write(aside, old, stage->error);
    ew_file_unmap(old);
    return status;
}

int ew_check_losses(const struct ew_stage *stage, const struct ew_pgo_options *options,
                    const struct ew_profile *profile, const char *path)
{
    if (options->allows_losses || !profile->losses) {
        ew_warn_of_losses(profile->losses);
        return 0;
    }
    return ew_fail(stage->error,
                   "%s: %s; code that ran would be optimized as cold, so train again, or pass "
                   "--allow-lost-counts",
                   path, ew_loss_sentence(stage->arena, profile->losses));
}

/* Programs often share most of their functions, so a program is judged by its `main`. A file
 * without our notes is not ours to judge. */
static bool never_ran(struct ew_profile *profile, const struct ew_product *product)
{
    struct ew_arena scratch = {0};
    ew_ids records = {0};
    ew_notes_list_functions(profile, ew_object_section(&scratch, product->path, EW_NOTES_SECTION),
                            &records, product->path, &(struct ew_error){0});
    ew_arena_free(&scratch);
    bool has_run = records.count == 0;
    EW_EACH (id, records) {
        const struct ew_record *record = &profile->records.at[*id];
        if (product->kind == EW_PROGRAM && strcmp(record->key.name, "main") == 0)
            return ew_record_weight(record) == 0;
        has_run |= ew_record_weight(record) > 0;
    }
    return !has_run;
}

static void judge(const struct ew_stage *stage, const struct ew_pgo_options *options,
                  struct ew_profile *profile, ew_products products)
{
    enum { MOST_NAMED = 8 };
    uint64_t total = ew_summarize(profile).total;
    if (total < LEAST_TRUSTED_COUNTS)
        ew_warn("training is too short to trust: it made %" PRIu64 " counts, and under %d the "
                "start of a program looks as hot as its work; train on a larger input",
                total, LEAST_TRUSTED_COUNTS);
    struct ew_writer names = {.arena = stage->arena};
    size_t idle = 0;
    EW_EACH (product, products)
        if (never_ran(profile, product) && idle++ < MOST_NAMED)
            ew_text_format(&names, "%s%s", idle > 1 ? ", " : "",
                           ew_product_name(stage->arena, product->path));
    if (idle > MOST_NAMED)
        ew_text_format(&names, " and %zu more", idle - MOST_NAMED);
    if (idle > 0)
        ew_warn(
            "built and never ran in training: %.*s; %s", (int)names.count, names.at,
            options->is_partly_trained
                ? "their code is optimized without a profile"
                : "their code is optimized as cold, so train it too, or pass --partial-training");
}

static int run_command(struct ew_stage *stage, const struct ew_pgo_options *options,
                       struct ew_heap_record *heap)
{
    const char *path = ew_stage_path(stage, "heap-record");
    if (ew_heap_record_write(path, (struct ew_heap_record){0}, stage->error) != 0)
        return -1;
    ew_stage_set_flags(stage, ew_training_flags(stage), "raw");
    setenv(EW_HEAP_RECORD_VARIABLE, path, true);
    struct ew_ending ending;
    int status = ew_stage_run(
        stage,
        (struct ew_step_request){.name = "train", .command = options->train, .doing = "training"},
        &ending);
    unsetenv(EW_HEAP_RECORD_VARIABLE);
    *heap = ew_heap_record_read(stage->arena, path);
    heap->cpu_us = (uint64_t)(1e6 * ending.cpu_seconds);
    unlink(path);
    return status;
}

static int collect(const struct ew_stage *stage, const struct ew_pgo_options *options,
                   const char *raw, struct ew_profile *profile)
{
    if (access(raw, F_OK) == 0 && ew_profile_load(profile, raw, stage->error) != 0)
        return -1;
    /* A program that could open no pool can report that only on standard error. */
    const char *warning = ew_stage_find_in_log(stage, "train", EW_LOSS_WARNING);
    if (warning)
        fprintf(stderr, "%s\n", warning);
    if (warning && !profile->losses)
        profile->losses = EW_LOST_NO_POOL;
    if (ew_summarize(profile).total == 0)
        return ew_fail(stage->error,
                       "training recorded nothing; check that '%s' runs the program that was just "
                       "built, and not an installed one",
                       options->train);
    return ew_check_losses(stage, options, profile, raw);
}

int ew_train(struct ew_stage *stage, const struct ew_pgo_options *options, ew_products products)
{
    const char *raw = ew_stage_path(stage, "raw");
    const char *beside = ew_format(stage->arena, "%s" EW_HEAP_SUFFIX, options->profile);
    struct ew_profile profile = {0};
    struct ew_heap_record heap;
    bool failed = move_counts_aside(stage, raw) != 0 || run_command(stage, options, &heap) != 0 ||
                  collect(stage, options, raw, &profile) != 0 ||
                  copy_profile_aside(stage, options->profile) != 0 ||
                  ew_profile_save(&profile, options->profile, stage->error) != 0 ||
                  ew_heap_record_write(beside, heap, stage->error) != 0;
    if (!failed)
        judge(stage, options, &profile, products);
    ew_profile_free(&profile);
    return failed ? -1 : 0;
}
