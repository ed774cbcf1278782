#include "coverage/gcov/order.h"

struct ranked {
    uint64_t key;
    size_t order;
    struct ew_session_function *function;
};

static void swap(struct ranked *a, struct ranked *b)
{
    struct ranked held = *a;
    *a = *b;
    *b = held;
}

/* Fills the hole at `top` bottom-up: the larger child rises all the way down, and then `value`
 * rises from the leaf. */
static void sift(struct ranked *heap, size_t count, size_t top, struct ranked value)
{
    size_t hole = top;
    for (size_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && heap[child + 1].key >= heap[child].key;
        heap[hole] = heap[child];
    }
    for (; hole > top && heap[(hole - 1) / 2].key < value.key; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = value;
}

static void sort_by_heap(struct ranked *all, size_t count)
{
    for (size_t top = count / 2; top-- > 0;)
        sift(all, count, top, all[top]);
    while (--count > 0) {
        struct ranked last = all[count];
        all[count] = all[0];
        sift(all, count, 0, last);
    }
}

/* The first phase of gcov's sort: quicksort on the median of the second, middle and last elements,
 * down to runs of sixteen, and heapsort once it is `depth` deep. The second phase is stable. */
static void shuffle_as_gcov_does(struct ranked *all, size_t count, int depth)
{
    enum { LEFT_TO_INSERTION = 16 };
    while (count > LEFT_TO_INSERTION) {
        if (depth-- == 0) {
            sort_by_heap(all, count);
            return;
        }
        struct ranked *a = all + 1, *b = all + count / 2, *c = all + count - 1;
        uint64_t x = a->key, y = b->key, z = c->key;
        swap(all, x < y ? (y < z ? b : x < z ? c : a) : (x < z ? a : y < z ? c : b));
        size_t low = 1, high = count;
        for (;; low++) {
            while (all[low].key < all[0].key)
                low++;
            while (all[0].key < all[--high].key)
                ;
            if (low >= high)
                break;
            swap(&all[low], &all[high]);
        }
        shuffle_as_gcov_does(all + low, count - low, depth);
        count = low;
    }
}

static int by_rank(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    return a->key != b->key ? EW_COMPARE(a->key, b->key) : EW_COMPARE(a->order, b->order);
}

enum sort { STABLY_BY_LINE, AS_GCOV_DOES };

static void sort(struct ew_arena *arena, struct ew_session_function **all, size_t count,
                 enum sort how)
{
    if (count < 2)
        return;
    struct ranked *ranks = EW_NEW(arena, struct ranked, count);
    for (size_t i = 0; i < count; i++) {
        const struct ew_gcov_function *notes = all[i]->notes;
        ranks[i].key =
            ew_pair_key(notes->start_line, how == AS_GCOV_DOES ? notes->start_column : 0);
        ranks[i].function = all[i];
    }
    if (how == AS_GCOV_DOES)
        shuffle_as_gcov_does(ranks, count, 2 * (63 - __builtin_clzll(count)));
    for (size_t i = 0; i < count; i++)
        ranks[i].order = i;
    ew_sort(ranks, count, sizeof *ranks, by_rank);
    for (size_t i = 0; i < count; i++)
        all[i] = ranks[i].function;
}

void ew_gcov_sort_functions(struct ew_session_function **all, size_t count)
{
    struct ew_arena arena = {0};
    sort(&arena, all, count, AS_GCOV_DOES);
    ew_arena_free(&arena);
}

void ew_gcov_sort_groups(struct ew_session_function **all, size_t count)
{
    struct ew_arena arena = {0};
    sort(&arena, all, count, STABLY_BY_LINE);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && all[end]->notes->start_line == all[first]->notes->start_line)
            end++;
        sort(&arena, all + first, end - first, AS_GCOV_DOES);
    }
    ew_arena_free(&arena);
}
