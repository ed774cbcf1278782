#include "instrument/source/sources.h"

#include "base/os/file.h"
#include "base/os/path.h"

#include <llvm-c/DebugInfo.h>

static const char *directory_of(struct ew_arena *arena, LLVMMetadataRef file)
{
    unsigned length;
    const char *text = LLVMDIFileGetDirectory(file, &length);
    return ew_copy(arena, text, length);
}

struct ew_sources ew_sources_new(struct ew_job *job)
{
    struct ew_sources sources = {.arena = &job->arena, .compile_directory = ""};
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

/* Clang splits a path into a directory and a file name at the prefix that it shares with the
 * compile directory. They are rejoined unless the directory is the compile directory itself, so
 * that objects do not depend on where they were built. */
static struct ew_source read_source(struct ew_sources *sources, LLVMMetadataRef file)
{
    unsigned length;
    const char *text = LLVMDIFileGetFilename(file, &length);
    const char *name = ew_copy(sources->arena, text, length);
    const char *directory = directory_of(sources->arena, file);
    if (name[0] != '/' && directory[0] && strcmp(directory, sources->compile_directory) != 0)
        name = ew_format(sources->arena, "%s/%s", directory, name);
    while (ew_starts_with(name, "./"))
        name += 1 + strspn(name + 1, "/");

    struct ew_hashed_file source = ew_file_read_and_hash(sources->arena, name);
    return (struct ew_source){{name, source.hash},
                              source.hash ? ew_split_lines(sources->arena, source.content)
                                          : (ew_lines){0}};
}

uint32_t ew_sources_find(struct ew_sources *sources, LLVMMetadataRef scope)
{
    LLVMMetadataRef file = scope ? LLVMDIScopeGetFile(scope) : NULL;
    if (!file)
        return EW_NONE;
    uint32_t *index = ew_map_slot(sources->arena, &sources->by_debug_file, ew_key_of(file));
    if (*index == EW_NONE) {
        *index = (uint32_t)sources->list.count;
        EW_PUSH(sources->arena, sources->list, read_source(sources, file));
    }
    return *index;
}

struct ew_bytes ew_sources_text(const struct ew_sources *sources, uint32_t source, uint32_t line,
                                uint32_t column)
{
    const ew_lines *lines = &sources->list.at[source].lines;
    if (line - 1 >= lines->count || column - 1 >= lines->at[line - 1].size)
        return (struct ew_bytes){0};
    return (struct ew_bytes){lines->at[line - 1].data + column - 1,
                             lines->at[line - 1].size - column + 1};
}
