#include "cli/pgo/checkpoint.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/os/file.h"
#include "base/os/path.h"

#include <stdlib.h>
#include <unistd.h>

static const char NAME[] = "checkpoint";

static const char *const SOURCES[] = {".c",   ".h",   ".cc", ".hh",  ".cpp", ".hpp",
                                      ".cxx", ".hxx", ".C",  ".inc", ".def", ".ipp",
                                      ".tcc", ".S",   ".s",  ".y",   ".l",   NULL};
static const char *const BUILD_FILES[] = {"akefile",    ".mk",    ".am",    ".ac",
                                          ".in",        ".cmake", ".build", "/CMakeLists.txt",
                                          "/configure", NULL};

static bool has_ending(const char *path, const char *const *endings)
{
    while (*endings && !ew_ends_with(path, *endings))
        endings++;
    return *endings;
}

static uint64_t add_text(uint64_t hash, const char *text)
{
    return ew_hash(text ? text : "", text ? strlen(text) + 1 : 0, hash);
}

static uint64_t add_file(uint64_t hash, const char *path)
{
    struct ew_bytes content = {0};
    if (!ew_is_regular_file(path) || ew_file_map(path, &content, &(struct ew_error){0}) != 0)
        return hash;
    hash = ew_hash(content.data, content.size, add_text(hash, path));
    ew_file_unmap(content);
    return hash;
}

/* A command may name a script. */
static uint64_t add_named_files(struct ew_arena *arena, uint64_t hash, const char *command)
{
    for (char *rest = ew_format(arena, "%s", command); rest;) {
        const char *word = strsep(&rest, " \t\n;&|()");
        hash = ew_ends_with(word, ".sh") || access(word, X_OK) == 0 ? add_file(hash, word) : hash;
    }
    return hash;
}

static void hash_conditions(const struct ew_pgo_options *options,
                            const struct ew_checkpoint *checkpoint,
                            uint64_t hashes[EW_ACHIEVEMENTS])
{
    static const char *const variables[] = {"CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS"};
    struct ew_arena arena = {0};
    ew_strings files = ew_project_files(&arena);
    EW_EACH (directory, checkpoint->source_directories)
        ew_path_walk(&arena, *directory, NULL, NULL, &files, &(struct ew_error){0});
    uint64_t project = add_text(add_text(0, PACKAGE_VERSION), options->build);
    for (size_t i = 0; i < EW_LENGTH(variables); i++)
        project = add_text(project, getenv(variables[i]));
    uint64_t tree = add_named_files(&arena, 0, options->build);
    EW_EACH (file, files) {
        project = has_ending(*file, SOURCES) ? add_file(project, *file) : project;
        tree = has_ending(*file, BUILD_FILES) ? add_file(tree, *file) : tree;
    }
    EW_EACH (product, checkpoint->products)
        tree = add_file(tree, product->path);

    hashes[EW_TREE_IS_PLAIN] = hashes[EW_TREE_IS_FOR_TRAINING] =
        ew_hash(&tree, sizeof tree, project);
    hashes[EW_HAS_TIMED_PLAIN] = add_text(project, options->measure);
    hashes[EW_HAS_TRAINED] = add_file(add_text(project, options->train), options->profile);
    hashes[EW_HAS_TUNED] =
        add_text(hashes[EW_HAS_TRAINED],
                 ew_format(&arena, "%s %d %d %llu %llu %s",
                           options->measure ? options->measure : "", options->no_lto,
                           options->is_partly_trained, (unsigned long long)options->memory.bytes,
                           (unsigned long long)options->memory.percent,
                           options->march ? options->march : ""));
    ew_arena_free(&arena);
}

void ew_checkpoint_note_build(struct ew_arena *arena, struct ew_checkpoint *checkpoint,
                              const struct ew_build_run *run)
{
    const char *top = ew_path_real(arena, ".");
    struct ew_map seen = {0};
    checkpoint->products = ew_products_find(arena, run);
    checkpoint->source_directories = (ew_strings){0};
    EW_EACH (activity, run->activities) {
        EW_EACH (input, activity->inputs) {
            const char *path = ew_path_join(arena, activity->directory, *input);
            const char *directory = ew_path_directory(arena, path);
            /* Build systems test the compiler on sources of their own. */
            if (has_ending(path, SOURCES) && !ew_path_within(top, path) &&
                !ew_starts_with(path, "/usr/share/") && ew_is_regular_file(path) &&
                ew_map_mark(arena, &seen, ew_string_key(directory)))
                EW_PUSH(arena, checkpoint->source_directories, directory);
        }
    }
}

bool ew_checkpoint_save(const struct ew_stage *stage, const struct ew_pgo_options *options,
                        const struct ew_checkpoint *checkpoint)
{
    if (!memchr(checkpoint->has, true, sizeof checkpoint->has))
        return false;
    uint64_t hashes[EW_ACHIEVEMENTS];
    hash_conditions(options, checkpoint, hashes);
    struct ew_writer out = {.arena = stage->arena};
    for (int i = 0; i < EW_ACHIEVEMENTS; i++)
        ew_put_u64(&out, checkpoint->has[i] ? hashes[i] : 0);
    ew_put_raw(&out, &checkpoint->before, sizeof checkpoint->before);
    ew_put_number(&out, checkpoint->products.count);
    EW_EACH (product, checkpoint->products) {
        ew_put_string(&out, product->path);
        ew_put_number(&out, product->kind);
    }
    EW_EACH (directory, checkpoint->source_directories)
        ew_put_string(&out, *directory);
    return ew_file_write(ew_stage_path(stage, NAME), ew_written(&out), &(struct ew_error){0}) == 0;
}

struct ew_checkpoint ew_checkpoint_take(const struct ew_stage *stage,
                                        const struct ew_pgo_options *options)
{
    const char *path = ew_stage_path(stage, NAME);
    struct ew_reader in = ew_read(ew_file_read_if_regular(stage->arena, path));
    struct ew_checkpoint checkpoint = {0};
    uint64_t then[EW_ACHIEVEMENTS], now[EW_ACHIEVEMENTS];
    unlink(path);
    ew_get_into(&in, then, sizeof then);
    ew_get_into(&in, &checkpoint.before, sizeof checkpoint.before);
    for (uint32_t left = ew_get_count(&in); left > 0 && !in.failed; left--) {
        struct ew_product product = {.path = ew_get_string(&in)};
        product.kind = (enum ew_product_kind)ew_get_below(&in, EW_STATIC_LIBRARY + 1);
        EW_PUSH(stage->arena, checkpoint.products, product);
    }
    while (ew_left(&in) > 0 && !in.failed)
        EW_PUSH(stage->arena, checkpoint.source_directories, ew_get_string(&in));
    if (in.failed || options->restarts)
        return (struct ew_checkpoint){0};
    hash_conditions(options, &checkpoint, now);
    for (int i = 0; i < EW_ACHIEVEMENTS; i++)
        checkpoint.has[i] = then[i] == now[i];
    return checkpoint;
}
