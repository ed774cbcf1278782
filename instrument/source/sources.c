#include "instrument/source/sources.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/text/comments.h"

#include <llvm-c/DebugInfo.h>

static const char *directory_of(struct ew_arena *arena, LLVMMetadataRef file)
{
    unsigned length;
    const char *text = LLVMDIFileGetDirectory(file, &length);
    return ew_copy(arena, text, length);
}

struct ew_sources ew_sources_new(struct ew_job *job)
{
    struct ew_sources sources = {
        .arena = &job->arena, .compile_directory = "", .settings = &job->settings};
    EW_EACH_FUNCTION (function, job->module) {
        LLVMMetadataRef subprogram =
            LLVMIsDeclaration(function) ? NULL : LLVMGetSubprogram(function);
        if (subprogram) {
            sources.compile_directory = directory_of(&job->arena, ew_host_unit_file(function));
            break;
        }
    }
    return sources;
}

/* Clang has applied the prefix maps to the name, so each is tried in reverse. */
static void read_source(struct ew_sources *sources, struct ew_source *source)
{
    const char *name = source->path = source->file.name;
    struct ew_hashed_file read = ew_file_read_and_hash(sources->arena, name);
    for (unsigned i = sources->settings->prefix_map_count; read.hash == 0 && i-- > 0;) {
        const char *map = sources->settings->prefix_maps[i], *split = strchr(map, '=');
        const char *new_prefix = ew_path_join(sources->arena, "", split + 1);
        const char *rest =
            strcmp(new_prefix, ".") == 0 || !*new_prefix ? name : ew_path_within(new_prefix, name);
        if (!rest)
            continue;
        source->path = ew_format(sources->arena, "%.*s/%s", (int)(split - map), map, rest);
        read = ew_file_read_and_hash(sources->arena, source->path);
    }
    source->content = read.content;
    source->file.content_hash = read.hash;
}

struct ew_source *ew_source_named(struct ew_sources *sources, const char *name)
{
    while (ew_starts_with(name, "./"))
        name += 1 + strspn(name + 1, "/");
    uint32_t *index = ew_map_slot(sources->arena, &sources->by_name, ew_string_key(name));
    if (*index >= sources->list.count) {
        *index = (uint32_t)sources->list.count;
        struct ew_source *source = EW_NEW(sources->arena, struct ew_source, 1);
        source->file.name = ew_copy(sources->arena, name, strlen(name));
        read_source(sources, source);
        EW_PUSH(sources->arena, sources->list, source);
    }
    return sources->list.at[*index];
}

/* Clang splits a path into a directory and a file name at the prefix that it shares with the
 * compile directory. They are rejoined unless the directory is the compile directory itself, so
 * that objects do not depend on where they were built. */
static const char *name_of(struct ew_sources *sources, LLVMMetadataRef file)
{
    unsigned length;
    const char *text = LLVMDIFileGetFilename(file, &length);
    const char *name = ew_copy(sources->arena, text, length);
    const char *directory = directory_of(sources->arena, file);
    return name[0] != '/' && directory[0] && strcmp(directory, sources->compile_directory) != 0
               ? ew_format(sources->arena, "%s/%s", directory, name)
               : name;
}

struct ew_source *ew_source_of_scope(struct ew_sources *sources, LLVMMetadataRef scope)
{
    LLVMMetadataRef file = scope ? LLVMDIScopeGetFile(scope) : NULL;
    if (!file)
        return NULL;
    uint32_t *index = ew_map_slot(sources->arena, &sources->by_debug_file, ew_key_of(file));
    if (*index == EW_NONE)
        *index =
            ew_map_get(&sources->by_name,
                       ew_string_key(ew_source_named(sources, name_of(sources, file))->file.name));
    return sources->list.at[*index];
}

void ew_source_split(struct ew_sources *sources, struct ew_source *source)
{
    if (source->lines.count > 0)
        return;
    source->lines = ew_split_lines(sources->arena, source->content);
    source->code =
        ew_split_lines(sources->arena, ew_blank_comments(sources->arena, source->content));
}

uint32_t ew_function_file(struct ew_arena *arena, struct ew_function *function,
                          const struct ew_source *source)
{
    for (size_t f = function->files.count; f-- > 0;)
        if (function->files.at[f].name == source->file.name)
            return (uint32_t)f;
    EW_PUSH(arena, function->files, source->file);
    return (uint32_t)function->files.count - 1;
}
