/* The source files of a module: their names, content hashes, and the text at a location. */
#ifndef EW_INSTRUMENT_SOURCE_SOURCES_H
#define EW_INSTRUMENT_SOURCE_SOURCES_H

#include "base/map.h"
#include "base/text/lines.h"
#include "ir/values.h"
#include "profdata/model/function.h"

struct ew_source {
    struct ew_source_file file;
    ew_lines lines;
};

struct ew_sources {
    struct ew_arena *arena;
    const char *compile_directory;
    EW_VECTOR(struct ew_source) list;
    struct ew_map by_debug_file;
};

struct ew_sources ew_sources_new(struct ew_job *job);

/* The index in `list` of the file that a debug scope lies in; EW_NONE if it has none. */
uint32_t ew_sources_find(struct ew_sources *sources, LLVMMetadataRef scope);

/* The rest of a line from a column on, both counted from 1; empty if unknown. */
struct ew_bytes ew_sources_text(const struct ew_sources *sources, uint32_t source, uint32_t line,
                                uint32_t column);

#endif
