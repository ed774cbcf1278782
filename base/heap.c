#include "base/heap.h"

static bool precedes(struct ew_heap_item a, struct ew_heap_item b)
{
    return a.key != b.key ? a.key < b.key : a.id < b.id;
}

void ew_heap_push(struct ew_arena *arena, ew_heap *heap, struct ew_heap_item item)
{
    size_t at = heap->count;
    EW_PUSH(arena, *heap, item);
    for (; at > 0 && precedes(item, heap->at[(at - 1) / 2]); at = (at - 1) / 2)
        heap->at[at] = heap->at[(at - 1) / 2];
    heap->at[at] = item;
}

struct ew_heap_item ew_heap_pop(ew_heap *heap)
{
    struct ew_heap_item *items = heap->at, first = items[0], last = items[--heap->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child += child + 1 < heap->count && precedes(items[child + 1], items[child]);
        if (!precedes(items[child], last))
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return first;
}
