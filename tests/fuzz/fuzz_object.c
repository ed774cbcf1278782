/* Objects, archives and executables, and the sections of ours and of LLVM's coverage in them. */
#include "base/os/file.h"
#include "coverage/read/llvm_regions.h"
#include "profdata/abi/layout.h"
#include "profdata/format/journal.h"
#include "profdata/format/notes.h"
#include "profdata/format/object.h"
#include "profdata/llvm/covered_binary.h"
#include "profdata/perf/binary.h"
#include "tests/fuzz/fuzz.h"

static void cover_mappings(struct ew_arena *arena, const char *path, struct ew_error *error)
{
    enum { FEW = 4096 };
    static const uint64_t counters[FEW] = {3, 1, 2};
    struct ew_llvm_binary binary;
    struct ew_coverage coverage = {0};
    if (ew_llvm_read_binary(arena, ew_llvm_sections_of(arena, path), &binary, path, error) != 0)
        return;
    EW_EACH (function, binary.functions) {
        struct ew_llvm_mapping mapping;
        if (ew_llvm_read_mapping(arena, function->mapping, binary.units.at[function->unit].count,
                                 &mapping) &&
            mapping.counter_count <= FEW)
            ew_cover_llvm_function(&coverage, arena, ew_coverage_file(&coverage, path),
                                   function->name, &mapping, counters);
    }
    ew_arena_free(&coverage.arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    static const char path[] = "fuzzed-object";
    struct ew_profile profile = {0};
    struct ew_arena *arena = &profile.arena;
    struct ew_error error;
    assert(ew_file_write(path, (struct ew_bytes){data, size_bytes}, &error) == 0);
    ew_notes_list_functions(&profile, ew_object_section(arena, path, EW_NOTES_SECTION), NULL, path,
                            &error);
    ew_journal_read(arena, ew_object_section(arena, path, EW_JOURNAL_SECTION),
                    &(struct ew_journal){0}, path, &error);
    ew_binary_read(arena, path, &(struct ew_sampled_binary){0}, &error);
    cover_mappings(arena, path, &error);
    ew_profile_free(&profile);
    return 0;
}
