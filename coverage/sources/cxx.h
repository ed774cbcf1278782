/* C++ sources, read only as far as a question needs, and then remembered. Not thread-safe. */
#ifndef EW_COVERAGE_SOURCES_CXX_H
#define EW_COVERAGE_SOURCES_CXX_H

#include "base/map.h"
#include "coverage/sources/passages.h"

struct ew_cxx_source;

/* A zeroed one is empty. */
struct ew_cxx_sources {
    struct ew_arena arena;
    struct ew_map by_path;
    EW_VECTOR(struct ew_cxx_source *) all;
};

/* NULL if the file cannot be read. `path` is absolute. */
struct ew_cxx_source *ew_cxx_source(struct ew_cxx_sources *sources, const char *path);

/* The passage that has a line; NULL if none has, or if #line renumbers the file. */
const struct ew_passage *ew_cxx_passage(struct ew_cxx_source *source, uint32_t line);

/* The byte of code at a line and a column, both from 1; 0 if there is none. */
uint8_t ew_cxx_byte_at(struct ew_cxx_source *source, uint32_t line, uint32_t column);

struct ew_passage_names {
    bool may_decide; /* some name may stand for a decision, as a macro can */
    bool has_pointer;
};

/* Looks the names up in the source, and in those of its headers that lie near it. */
struct ew_passage_names ew_cxx_names(struct ew_cxx_source *source,
                                     const struct ew_passage *passage);

#endif
