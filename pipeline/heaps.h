/* The heaps that -fedgewise-heap=NAME can give a program. */
#ifndef EW_PIPELINE_HEAPS_H
#define EW_PIPELINE_HEAPS_H

#include "base/error.h"

struct ew_heap_kind {
    const char *name;
    const char *objects[2];        /* ours to link; the rest are NULL */
    const char *library, *package; /* as for -l, and where Debian has it; or NULL */
};

enum {
    EW_HEAP_DEFAULT,
    EW_HEAP_RECORDED,
    EW_HEAP_GLIBC, /* the first of those that are for speed */
    EW_HEAP_KINDS = EW_HEAP_GLIBC + 6
};
extern const struct ew_heap_kind ew_heap_kinds[EW_HEAP_KINDS];

/* Returns an index, or -1. */
int ew_heap_kind_find(const char *name, struct ew_error *error);

#endif
