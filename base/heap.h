/* A priority queue. The least key comes out first, and among equal keys the least id. */
#ifndef EW_BASE_HEAP_H
#define EW_BASE_HEAP_H

#include "base/arena.h"

struct ew_heap_item {
    double key;
    uint32_t id, value;
};
typedef EW_VECTOR(struct ew_heap_item) ew_heap;

void ew_heap_push(struct ew_arena *arena, ew_heap *heap, struct ew_heap_item item);

/* The heap must not be empty. */
struct ew_heap_item ew_heap_pop(ew_heap *heap);

#endif
