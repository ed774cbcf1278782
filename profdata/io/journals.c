#include "profdata/io/journals.h"

#include "base/map.h"
#include "base/os/path.h"
#include "profdata/format/frame.h"
#include "profdata/format/object.h"
#include "profdata/io/discovery.h"

struct finder {
    struct ew_arena *arena;
    struct ew_map seen; /* the checksums of frames */
    ew_found_journals *found;
    struct ew_error *error;
};

static int add_file(struct finder *f, const char *path)
{
    struct ew_found_journal file = {.path = path};
    struct ew_reader in = ew_read(ew_object_section(f->arena, path, EW_JOURNAL_SECTION));
    bool any = false;
    while (ew_left(&in) > 0) {
        const uint8_t *start = in.at;
        struct ew_frame frame;
        if (ew_frame_next(&in, EW_FRAME_JOURNAL, &frame, path, f->error) != 0)
            return -1;
        if (!ew_map_mark(f->arena, &f->seen, frame.header.checksum))
            continue;
        any = true;
        if (ew_journal_read(f->arena, (struct ew_bytes){start, (size_t)(in.at - start)},
                            &file.journal, path, f->error) != 0)
            return -1;
    }
    if (any)
        EW_PUSH(f->arena, *f->found, file);
    return 0;
}

int ew_journals_find(struct ew_arena *arena, ew_strings paths, time_t since,
                     ew_found_journals *found, struct ew_error *error)
{
    struct finder f = {.arena = arena, .found = found, .error = error};
    EW_EACH (path, paths) {
        struct ew_found_input input;
        if (ew_discover(arena, *path, EW_OBJECT_FILE, &input, error) != 0)
            return -1;
        EW_EACH (file, input.files)
            if (ew_modified_ns(*file) / 1000000000 >= (uint64_t)since &&
                add_file(&f, input.is_directory ? *file : ew_path_real(arena, *file)) != 0)
                return -1;
    }
    return found->count > 0
               ? 0
               : ew_fail(error,
                         "%s: holds no code that was built with edgewise-cc -fprofile-use; "
                         "name the build directory, or the program before it is stripped",
                         paths.at[0]);
}
