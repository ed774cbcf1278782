/* Memory that is freed all at once, and growable arrays inside it.
 *
 * A zeroed `struct ew_arena` is ready to use. Allocations are zeroed and never
 * fail: running out of memory ends the process with a message. */
#ifndef EW_BASE_ARENA_H
#define EW_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Stands for "no such id" wherever ids are dense 32-bit numbers. */
#define EW_NONE UINT32_MAX

#define EW_LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define EW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define EW_MAX(a, b) ((a) > (b) ? (a) : (b))
/* Three-way comparison for sorting. */
#define EW_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

struct ew_arena {
    struct ew_arena_chunk *chunks;
    char *next;
    size_t free_bytes;
    size_t total_bytes;
};

void *ew_arena_alloc(struct ew_arena *arena, size_t count, size_t size_bytes)
    __attribute__((returns_nonnull));
void ew_arena_free(struct ew_arena *arena);

/* Returns `allocated`, a library's allocation. If it is NULL, exits with an out-of-memory error. */
void *ew_must(void *allocated) __attribute__((returns_nonnull));

/* Frees all allocations but keeps the current chunk, for an arena that is reused in a loop. */
void ew_arena_clear(struct ew_arena *arena);

/* Prefaults new memory for writing. A page that is read before it is written faults twice, and the
 * second fault stalls every other thread. */
void ew_expect_writes(void *memory, size_t size_bytes);

/* Says that about `size_bytes` will soon be allocated and written. If that is megabytes, they
 * are prefaulted in one call, since a fault for each page can take longer than the work itself. */
void ew_arena_expect(struct ew_arena *arena, size_t size_bytes);

#define EW_NEW(arena, type, count) ((type *)ew_arena_alloc((arena), (count), sizeof(type)))

/* An array of `count` ids, each EW_NONE. */
uint32_t *ew_new_ids(struct ew_arena *arena, size_t count);

/* A copy of `size_bytes` bytes, followed by a NUL. */
char *ew_copy(struct ew_arena *arena, const void *data, size_t size_bytes);
char *ew_format(struct ew_arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* A zeroed vector is empty. Pushing may move the elements, so the value pushed
 * must not be computed by pushing on the same vector. */
#define EW_VECTOR(type)                                                                            \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }

void *ew_vector_grow(struct ew_arena *arena, void *elements, size_t *capacity, size_t needed,
                     size_t size_bytes) __attribute__((returns_nonnull));

#define EW_RESERVE(arena, vector, extra)                                                           \
    do {                                                                                           \
        if (!(vector).at || (vector).count + (extra) > (vector).capacity)                          \
            (vector).at = (__typeof__((vector).at))ew_vector_grow(                                 \
                (arena), (void *)(vector).at, &(vector).capacity, (vector).count + (extra),        \
                sizeof(__typeof__(*(vector).at)));                                                 \
    } while (0)

#define EW_PUSH(arena, vector, ...)                                                                \
    do {                                                                                           \
        EW_RESERVE(arena, vector, 1);                                                              \
        (vector).at[(vector).count] = (__VA_ARGS__);                                               \
        (vector).count++;                                                                          \
    } while (0)

/* Points `item` at each element in turn. */
#define EW_EACH(item, vector)                                                                      \
    for (__typeof__(*(vector).at) *(item) = (vector).at;                                           \
         (item) && (item) != (vector).at + (vector).count; (item)++)

/* Removes the elements for which `holds`, an expression in `item`, is true. */
#define EW_REMOVE(item, vector, holds)                                                             \
    do {                                                                                           \
        size_t kept_ = 0;                                                                          \
        EW_EACH (item, vector)                                                                     \
            if (!(holds))                                                                          \
                (vector).at[kept_++] = *(item);                                                    \
        (vector).count = kept_;                                                                    \
    } while (0)

/* Binary search: sets `index` to the least value below `count` for which `holds` is true, or to
 * `count` if there is none. `holds` is an expression in `index`, false and then true as it
 * grows. */
#define EW_FIRST_WHERE(index, count, holds)                                                        \
    do {                                                                                           \
        size_t low_ = 0, high_ = (count);                                                          \
        while (((index) = low_ + (high_ - low_) / 2) < high_)                                      \
            (void)((holds) ? (high_ = (index)) : (low_ = (index) + 1));                            \
    } while (0)

void ew_sort(void *elements, size_t count, size_t size_bytes,
             int (*compare)(const void *, const void *));
#define EW_SORT(vector, compare)                                                                   \
    ew_sort((void *)(vector).at, (vector).count, sizeof(__typeof__(*(vector).at)), (compare))

/* Quicker, for elements that start with a uint32_t, such as a line, by which `compare` goes first.
 */
void ew_sort_by_leading_number(void *elements, size_t count, size_t size_bytes,
                               int (*compare)(const void *, const void *));

typedef EW_VECTOR(uint32_t) ew_ids;
typedef EW_VECTOR(const char *) ew_strings;

#define EW_PUSH_STRINGS(arena, strings, ...)                                                       \
    do {                                                                                           \
        const char *const pushed_[] = {__VA_ARGS__};                                               \
        for (size_t index_ = 0; index_ < EW_LENGTH(pushed_); index_++)                             \
            EW_PUSH(arena, strings, pushed_[index_]);                                              \
    } while (0)

int ew_compare_doubles(const void *a, const void *b);

/* Orders two elements of an `ew_strings`, or two structs that start with a string. */
int ew_compare_strings(const void *a, const void *b);

#endif
