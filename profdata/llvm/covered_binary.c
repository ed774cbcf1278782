#include "profdata/llvm/covered_binary.h"

#include "profdata/format/object.h"
#include "profdata/llvm/names.h"

enum { ALIGNMENT = 8, OLDEST_VERSION = 5, NEWEST_VERSION = 6 }; /* as stored, which is one less */

struct ew_llvm_sections ew_llvm_sections_of(struct ew_arena *arena, const char *path)
{
    struct ew_llvm_sections sections = {
        .units = ew_object_padded_section(arena, path, EW_LLVM_UNITS_SECTION, ALIGNMENT)};
    if (sections.units.size > 0) {
        sections.functions = ew_object_padded_section(arena, path, "__llvm_covfun", ALIGNMENT);
        sections.names = ew_object_section(arena, path, "__llvm_prf_names");
    }
    return sections;
}

static void skip_padding(struct ew_reader *in, struct ew_bytes section)
{
    ew_get_raw(in, EW_MIN(ew_left(in), -(section.size - ew_left(in)) % ALIGNMENT));
}

static int fail_damaged(struct ew_error *error, const char *path)
{
    return ew_fail(error, "%s: its coverage mapping is damaged; build it again", path);
}

/* A function knows its unit by the hash of the unit's packed file names. */
static int read_units(struct ew_arena *arena, struct ew_bytes section,
                      struct ew_llvm_binary *binary, struct ew_map *unit_of, const char *path,
                      struct ew_error *error)
{
    for (struct ew_reader in = ew_read(section); ew_left(&in) > 0; skip_padding(&in, section)) {
        struct {
            uint32_t unused, name_bytes, more_unused, version;
        } header = {0};
        ew_get_into(&in, &header, sizeof header);
        if (!in.failed && (header.version < OLDEST_VERSION || header.version > NEWEST_VERSION))
            return ew_fail(
                error,
                "%s: its coverage mapping has version %u, which is not of clang 14 to 22; "
                "convert it with 'llvm-cov export -format=lcov'",
                path, header.version + 1);
        struct ew_bytes packed = ew_get_raw(&in, header.name_bytes);
        ew_strings files = {0};
        if (in.failed || !ew_llvm_read_file_names(arena, packed, &files) || files.count == 0)
            return fail_damaged(error, path);
        *ew_map_slot(arena, unit_of, ew_llvm_name_hash(packed)) = (uint32_t)binary->units.count;
        EW_PUSH(arena, binary->units, files);
    }
    return 0;
}

int ew_llvm_read_binary(struct ew_arena *arena, struct ew_llvm_sections sections,
                        struct ew_llvm_binary *binary, const char *path, struct ew_error *error)
{
    struct ew_map unit_of = {0};
    struct ew_llvm_names names = {0};
    *binary = (struct ew_llvm_binary){0};
    if (read_units(arena, sections.units, binary, &unit_of, path, error) != 0)
        return -1;
    if (!ew_llvm_unpack_names(arena, sections.names, &names))
        return fail_damaged(error, path);
    struct ew_reader in = ew_read(sections.functions);
    for (; ew_left(&in) > 0; skip_padding(&in, sections.functions)) {
        struct ew_llvm_mapped_function function = {.name_hash = ew_get_u64(&in)};
        uint32_t size = ew_get_u32(&in);
        function.hash = ew_get_u64(&in);
        function.unit = ew_map_get(&unit_of, ew_get_u64(&in));
        function.mapping = ew_get_raw(&in, size);
        function.name = ew_llvm_name_of(&names, function.name_hash);
        if (in.failed || function.unit >= binary->units.count)
            return fail_damaged(error, path);
        if (!function.name) /* the linker has dropped the names of unused code */
            function.name =
                ew_format(arena, "function %016llx", (unsigned long long)function.name_hash);
        EW_PUSH(arena, binary->functions, function);
    }
    return 0;
}
