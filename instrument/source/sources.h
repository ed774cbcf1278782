/* The source files of a module: their names, content hashes and text. */
#ifndef EW_INSTRUMENT_SOURCE_SOURCES_H
#define EW_INSTRUMENT_SOURCE_SOURCES_H

#include "base/map.h"
#include "base/text/lines.h"
#include "ir/values.h"
#include "profdata/model/function.h"

struct ew_source {
    struct ew_source_file file; /* its name is after the prefix maps */
    const char *path;           /* from which it was read, if it could be */
    struct ew_bytes content;
    /* Only after ew_source_split: */
    ew_lines lines;
    ew_lines code; /* the same, with comments and literals blanked */
    const struct ew_line_directives *directives;
};

struct ew_sources {
    struct ew_arena *arena;
    const char *compile_directory;
    const struct ew_settings *settings;
    EW_VECTOR(struct ew_source *) list;
    struct ew_map by_name, by_debug_file;
};

struct ew_sources ew_sources_new(struct ew_job *job);

struct ew_source *ew_source_named(struct ew_sources *sources, const char *name);

/* The file that a debug scope lies in; NULL if it has none. */
struct ew_source *ew_source_of_scope(struct ew_sources *sources, LLVMMetadataRef scope);

void ew_source_split(struct ew_sources *sources, struct ew_source *source);

/* The index of a source among a function's files, to which it is added if it is new. */
uint32_t ew_function_file(struct ew_arena *arena, struct ew_function *function,
                          const struct ew_source *source);

#endif
