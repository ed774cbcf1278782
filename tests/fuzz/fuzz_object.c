/* Objects, archives and executables, and the sections of ours in them. */
#include "base/os/file.h"
#include "profdata/abi/layout.h"
#include "profdata/format/journal.h"
#include "profdata/format/notes.h"
#include "profdata/format/object.h"
#include "profdata/perf/binary.h"
#include "tests/fuzz/fuzz.h"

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
    ew_profile_free(&profile);
    return 0;
}
