#include "cli/pgo/products.h"

#include "base/map.h"
#include "base/os/path.h"
#include "profdata/format/object.h"

#include <gelf.h>
#include <string.h>
#include <sys/stat.h>

static bool is_scaffolding(const char *path)
{
    return strstr(path, "/" EW_STAGE_DIRECTORY "/") || strstr(path, "/CMakeFiles/") ||
           strstr(path, "/meson-private/");
}

const char *ew_product_name(struct ew_arena *arena, const char *path)
{
    const char *within = ew_path_within(ew_path_real(arena, "."), path);
    return within ? within : path;
}

ew_strings ew_project_files(struct ew_arena *arena)
{
    ew_strings files = {0};
    struct stat status;
    const char *top = ew_path_real(arena, ".");
    ew_path_walk(arena, ".", NULL, NULL, &files, &(struct ew_error){0});
    EW_REMOVE(file, files,
              is_scaffolding(*file) || lstat(*file, &status) != 0 || !S_ISREG(status.st_mode));
    EW_EACH (file, files)
        *file = ew_path_join(arena, top, *file);
    return files;
}

const char *ew_activity_product(struct ew_arena *arena, const struct ew_activity *activity)
{
    if (!(activity->facts & EW_LINKED))
        return NULL;
    const char *path =
        ew_path_real(arena, ew_path_join(arena, activity->directory, activity->output));
    const char *name = ew_format(arena, "/%s", ew_product_name(arena, path));
    return ew_is_regular_file(path) && !is_scaffolding(name) ? path : NULL;
}

static void note_kind(void *context, Elf *elf)
{
    enum ew_product_kind *kind = context;
    GElf_Ehdr file;
    if (!gelf_getehdr(elf, &file) || (file.e_type != ET_EXEC && file.e_type != ET_DYN))
        return;
    *kind = file.e_type == ET_EXEC ? EW_PROGRAM : EW_SHARED_LIBRARY;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_INTERP)
            *kind = EW_PROGRAM;
}

static enum ew_product_kind kind_of(const char *path)
{
    enum ew_product_kind kind = EW_NO_PRODUCT;
    if (ew_ends_with(path, ".a"))
        return EW_STATIC_LIBRARY;
    if (!ew_ends_with(path, ".o"))
        ew_object_visit(path, note_kind, &kind);
    return kind;
}

/* A copy may keep the time of its last modification, but not that of its last change. Some file
 * systems keep only whole seconds. */
static bool has_changed_since(const char *path, uint64_t start_ns)
{
    struct stat status;
    return stat(path, &status) == 0 &&
           (uint64_t)status.st_ctim.tv_sec * 1000000000 +
                   (status.st_ctim.tv_nsec ? (uint64_t)status.st_ctim.tv_nsec : 999999999) >=
               start_ns;
}

ew_products ew_products_find(struct ew_arena *arena, const struct ew_build_run *run)
{
    struct ew_arena scratch = {0};
    struct ew_map seen = {0};
    ew_strings files = ew_project_files(&scratch);
    EW_EACH (activity, run->activities) {
        const char *path = ew_activity_product(&scratch, activity);
        if (path)
            EW_PUSH(&scratch, files, path);
    }
    ew_products products = {0};
    EW_EACH (file, files) {
        enum ew_product_kind kind =
            has_changed_since(*file, run->start_ns) ? kind_of(*file) : EW_NO_PRODUCT;
        if (kind != EW_NO_PRODUCT && ew_map_mark(&scratch, &seen, ew_string_key(*file)))
            EW_PUSH(arena, products, (struct ew_product){ew_format(arena, "%s", *file), kind});
    }
    ew_arena_free(&scratch);
    return products;
}
