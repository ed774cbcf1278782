#include "cli/pgo/shipping.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/os/process.h"
#include "cli/pgo/compilers.h"
#include "cli/pgo/flags.h"
#include "profdata/format/object.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>

static const char BITCODE_SECTION[] = ".llvm.lto";

static void note_pure_bitcode(void *found, Elf *member)
{
    static const char magic[] = "BC\xc0\xde";
    size_t size;
    const char *start = elf_kind(member) == ELF_K_NONE ? elf_rawfile(member, &size) : NULL;
    *(bool *)found |= start && size >= strlen(magic) && memcmp(start, magic, strlen(magic)) == 0;
}

/* An older LLVM's linker plugin would take the bitcode in place of the machine code, and fail on
 * it. The file keeps its time, so that nothing is linked again. */
static int remove_bitcode(const struct ew_stage *stage, const char *path)
{
    const char *tool = ew_compilers_tool(stage, "llvm-objcopy");
    const char *words[] = {tool, "--remove-section", BITCODE_SECTION, path, NULL};
    struct stat before;
    struct ew_bytes said = {0};
    if (stat(path, &before) != 0 || !tool || !ew_process_all_output(stage->arena, words, &said)) {
        ew_warn("%s: still holds bitcode beside its machine code, since llvm-objcopy %s", path,
                tool ? "cannot rewrite it" : "is missing");
        return 0;
    }
    if (utimensat(AT_FDCWD, path, (struct timespec[]){before.st_atim, before.st_mtim}, 0) != 0)
        return ew_fail(stage->error, "%s: cannot set its time: %s", path, strerror(errno));
    return 0;
}

static int prepare_archive(const struct ew_stage *stage, const char *path)
{
    bool has_pure_bitcode = false;
    ew_object_visit(path, note_pure_bitcode, &has_pure_bitcode);
    if (has_pure_bitcode) {
        ew_warn("%s: holds bitcode that only this LLVM can link; to link it with another, "
                "take -emit-llvm out of the project's flags",
                ew_product_name(stage->arena, path));
        return 0;
    }
    struct ew_arena scratch = {0};
    bool is_fat = ew_object_section(&scratch, path, BITCODE_SECTION).size > 0;
    ew_arena_free(&scratch);
    return is_fat ? remove_bitcode(stage, path) : 0;
}

static void warn_of_links(const struct ew_stage *stage, const struct ew_build_run *run,
                          enum ew_activity_fact fact, const char *text)
{
    const char *first = NULL;
    size_t others = 0;
    EW_EACH (activity, run->activities) {
        const char *path =
            activity->facts & fact ? ew_activity_product(stage->arena, activity) : NULL;
        others += path && first;
        first = first ? first : path;
    }
    if (first)
        ew_warn("%s%s: %s", ew_product_name(stage->arena, first),
                others ? ew_format(stage->arena, " and %zu more", others) : "", text);
}

/* Libtool links a library again to install it, if it needs another that is not installed yet. */
static void tell_of_relinking(const struct ew_stage *stage)
{
    struct ew_arena *arena = stage->arena;
    ew_strings files = ew_project_files(arena);
    EW_EACH (file, files) {
        struct ew_bytes text = ew_ends_with(*file, ".la") ? ew_file_read_if_regular(arena, *file)
                                                          : (struct ew_bytes){0};
        if (text.data && strstr((const char *)text.data, "\nrelink_command=\"(")) {
            printf("libtool links %s again to install it; to keep LTO there, install with "
                   "PATH=%s:$PATH\n",
                   ew_product_name(arena, *file),
                   ew_word_for_shell(arena, ew_stage_path(stage, "bin")));
            return;
        }
    }
}

int ew_prepare_shipping(const struct ew_stage *stage, const struct ew_build_run *run)
{
    warn_of_links(stage, run, EW_GAVE_UP_LTO, EW_GAVE_UP_LTO_TEXT);
    warn_of_links(stage, run, EW_LOST_LATE_STEPS, EW_LOST_LATE_STEPS_TEXT);
    warn_of_links(stage, run, EW_LEFT_HEAP_ALONE,
                  "linked without the chosen heap, to leave its own allocator or sanitizer alone");
    if (run->facts & EW_LINKED_WITH_LTO)
        tell_of_relinking(stage);
    ew_products products = ew_products_find(stage->arena, run);
    EW_EACH (product, products)
        if (product->kind == EW_STATIC_LIBRARY && prepare_archive(stage, product->path) != 0)
            return -1;
    return 0;
}
