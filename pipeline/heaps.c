#include "pipeline/heaps.h"

#include "base/text/suggest.h"

const struct ew_heap_kind ew_heap_kinds[EW_HEAP_KINDS] = {
    {"default", {NULL}, NULL, NULL},
    {"recorded", {"heap_recorder.o"}, NULL, NULL},
    {"glibc", {"glibc_heap.o"}, NULL, NULL},
    {"mimalloc", {"mimalloc_new.o"}, "mimalloc", "libmimalloc-dev"},
    {"mimalloc-huge", {"mimalloc_new.o", "mimalloc_huge.o"}, "mimalloc", "libmimalloc-dev"},
    {"jemalloc", {NULL}, "jemalloc", "libjemalloc-dev"},
    {"jemalloc-huge", {"jemalloc_huge.o"}, "jemalloc", "libjemalloc-dev"},
    {"tcmalloc", {NULL}, "tcmalloc_minimal", "libgoogle-perftools-dev"},
};

int ew_heap_kind_find(const char *name, struct ew_error *error)
{
    const char *names[EW_HEAP_KINDS];
    for (int kind = 0; kind < EW_HEAP_KINDS; kind++)
        names[kind] = ew_heap_kinds[kind].name;
    return ew_find_name(names, EW_HEAP_KINDS, "heap", name, error);
}
