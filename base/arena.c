#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Chunks grow with the arena, so a small function's scratch stays small. */
enum { SMALLEST_CHUNK_BYTES = 8 << 10, LARGEST_CHUNK_BYTES = 1 << 20 };

struct ew_arena_chunk {
    struct ew_arena_chunk *next;
    size_t size_bytes;
    alignas(max_align_t) char data[];
};

static _Noreturn void out_of_memory(void)
{
    fputs("edgewise: error: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
}

void *ew_must(void *allocated)
{
    if (!allocated)
        out_of_memory();
    return allocated;
}

static char *add_chunk(struct ew_arena *arena, size_t size_bytes)
{
    struct ew_arena_chunk *chunk = ew_must(calloc(1, sizeof *chunk + size_bytes));
    chunk->next = arena->chunks;
    chunk->size_bytes = size_bytes;
    arena->chunks = chunk;
    arena->total_bytes += size_bytes;
    return chunk->data;
}

void ew_expect_writes(void *memory, size_t size_bytes)
{
    enum { PAGE_BYTES = 4096, LEAST_BYTES = 128 << 10, LEAST_FOR_HUGE_PAGES = 4 << 20 };
    size_t into_page = (uintptr_t)memory % PAGE_BYTES;
    if (size_bytes >= LEAST_FOR_HUGE_PAGES)
        madvise((char *)memory - into_page, size_bytes + into_page, MADV_HUGEPAGE);
    if (size_bytes >= LEAST_BYTES)
        madvise((char *)memory - into_page, size_bytes + into_page, MADV_POPULATE_WRITE);
}

void *ew_arena_alloc(struct ew_arena *arena, size_t count, size_t size_bytes)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size_bytes, &bytes) || bytes > SIZE_MAX / 2)
        out_of_memory();
    bytes = (EW_MAX(bytes, 1) + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
#ifdef EW_EXACT_ALLOCATIONS /* lets a sanitizer see the end of every array */
    return add_chunk(arena, count * size_bytes);
#endif
    if (bytes > arena->free_bytes) {
        size_t chunk_bytes =
            EW_MIN(arena->total_bytes + SMALLEST_CHUNK_BYTES, (size_t)LARGEST_CHUNK_BYTES);
        if (bytes > chunk_bytes / 4)
            return add_chunk(arena, bytes);
        arena->next = add_chunk(arena, chunk_bytes);
        arena->free_bytes = chunk_bytes;
        ew_expect_writes(arena->next, chunk_bytes);
    }
    char *block = arena->next;
    arena->next += bytes;
    arena->free_bytes -= bytes;
    return block;
}

void ew_arena_free(struct ew_arena *arena)
{
    while (arena->chunks) {
        struct ew_arena_chunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        free(chunk);
    }
    *arena = (struct ew_arena){0};
}

void ew_arena_clear(struct ew_arena *arena)
{
    struct ew_arena kept = {0};
    for (struct ew_arena_chunk **link = &arena->chunks; *link; link = &(*link)->next) {
        struct ew_arena_chunk *chunk = *link;
        if (arena->next && chunk->data + chunk->size_bytes == arena->next + arena->free_bytes) {
            *link = chunk->next;
            chunk->next = NULL;
            memset(chunk->data, 0, chunk->size_bytes - arena->free_bytes);
            kept = (struct ew_arena){chunk, chunk->data, chunk->size_bytes, chunk->size_bytes};
            break;
        }
    }
    ew_arena_free(arena);
    *arena = kept;
}

uint32_t *ew_new_ids(struct ew_arena *arena, size_t count)
{
    return memset(EW_NEW(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

char *ew_copy(struct ew_arena *arena, const void *data, size_t size_bytes)
{
    char *copy = EW_NEW(arena, char, size_bytes + 1);
    return size_bytes ? memcpy(copy, data, size_bytes) : copy;
}

char *ew_format(struct ew_arena *arena, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        out_of_memory();
    char *copy = ew_copy(arena, text, (size_t)length);
    free(text);
    return copy;
}

void *ew_vector_grow(struct ew_arena *arena, void *elements, size_t *capacity, size_t needed,
                     size_t size_bytes)
{
    /* Each move of a large vector faults its pages in again, while room that stays unused is free.
     */
    enum { LARGE_BYTES = 64 << 10, HUGE_BYTES = 4 << 20 };
    size_t bytes = *capacity * size_bytes,
           factor = bytes >= LARGE_BYTES && bytes < HUGE_BYTES ? 8 : 2;
    size_t grown = EW_MAX(needed, factor * *capacity + 4);
    void *moved = ew_arena_alloc(arena, grown, size_bytes);
    if (elements) {
        ew_expect_writes(moved, *capacity * size_bytes);
        memcpy(moved, elements, *capacity * size_bytes);
    }
    *capacity = grown;
    return moved;
}

void ew_sort(void *elements, size_t count, size_t size_bytes,
             int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(elements, count, size_bytes, compare);
}

static uint32_t leading_number(const char *element)
{
    uint32_t number;
    return memcpy(&number, element, sizeof number), number;
}

void ew_sort_by_leading_number(void *elements, size_t count, size_t size_bytes,
                               int (*compare)(const void *, const void *))
{
    enum { LEAST_COUNT = 64, MOST_NUMBERS_FOR_EACH = 32 };
    char *all = elements;
    size_t largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = EW_MAX(largest, leading_number(all + i * size_bytes));
    if (count < LEAST_COUNT || count > UINT32_MAX || largest / MOST_NUMBERS_FOR_EACH > count) {
        ew_sort(elements, count, size_bytes, compare);
        return;
    }
    struct ew_arena scratch = {0};
    uint32_t *place = EW_NEW(&scratch, uint32_t, largest + 2);
    char *copy = ew_arena_alloc(&scratch, count, size_bytes);
    ew_expect_writes(copy, count * size_bytes);
    memcpy(copy, all, count * size_bytes);
    for (size_t i = 0; i < count; i++)
        place[leading_number(copy + i * size_bytes) + (size_t)1]++;
    for (size_t number = 1; number <= largest; number++)
        place[number] += place[number - 1];
    for (const char *at = copy; at < copy + count * size_bytes; at += size_bytes)
        memcpy(all + place[leading_number(at)]++ * size_bytes, at, size_bytes);
    ew_arena_free(&scratch);

    for (char *first = all, *end; first < all + count * size_bytes; first = end) {
        bool is_sorted = true;
        for (end = first + size_bytes;
             end < all + count * size_bytes && leading_number(end) == leading_number(first);
             end += size_bytes)
            is_sorted = is_sorted && compare(end - size_bytes, end) <= 0;
        if (!is_sorted)
            qsort(first, (size_t)(end - first) / size_bytes, size_bytes, compare);
    }
}

int ew_compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

int ew_compare_doubles(const void *a, const void *b)
{
    return EW_COMPARE(*(const double *)a, *(const double *)b);
}
