/* Runs each loop of scans.h on runs of every length, at every distance from a guard page, and
 * compares its result with that of the traced copy. Only the bytes that this copy read are sure to
 * be mapped. With an argument, it gives the loops long runs to be trained on. */
#include "scans.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LONGEST = 135, WIDEST_GAP = 66, MIDDLE = 160, SIZE = 2 * MIDDLE };

static struct stream {
    uint8_t bytes[SIZE];
    long first, last; /* of those that were read */
    uint8_t *pages;   /* two, between guard pages */
} streams[2];

uint64_t effects, saved[2];
static long page_bytes;

static unsigned pick(unsigned count)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)(state >> 33) % count;
}

void note_read(const void *byte)
{
    struct stream *stream = &streams[(const uint8_t *)byte >= streams[1].bytes];
    long index = (const uint8_t *)byte - stream->bytes;
    if (index < 0 || index >= SIZE)
        abort();
    stream->first = index < stream->first ? index : stream->first;
    stream->last = index > stream->last ? index : stream->last;
}

static void fill(const struct scan *scan, int length)
{
    unsigned usual = (unsigned)strlen(scan->usual);
    for (int i = 0; i < SIZE; i++) {
        int distance = (i - MIDDLE) * scan->direction;
        streams[0].bytes[i] = distance < length ? (uint8_t)scan->usual[pick(usual)] : scan->stop;
        streams[1].bytes[i] = streams[0].bytes[i] ^ (distance >= length);
    }
}

/* Around the bytes that were read lie some on which a loop would go on. */
static const uint8_t *place(const struct scan *scan, const struct stream *stream, int gap)
{
    long size = stream->last - stream->first + 1, room = 2 * page_bytes;
    if (size <= 0)
        return stream->pages - page_bytes / 2;
    long starts[] = {room - size - gap, gap, page_bytes - size + gap, page_bytes - pick(SIZE / 2)};
    long start = starts[pick(4) ? scan->direction < 0 : pick(4)];
    long from = start < MIDDLE ? 0 : start - MIDDLE;
    memset(stream->pages + from, scan->usual[0],
           (size_t)(room - from < 2L * SIZE ? room - from : 2L * SIZE));
    memcpy(stream->pages + start, stream->bytes + stream->first, (size_t)size);
    return stream->pages + start + (MIDDLE - stream->first);
}

static uint64_t take_effects(void)
{
    uint64_t sum = effects + 1000 * saved[0] + 1000000 * saved[1];
    effects = saved[0] = saved[1] = 0;
    return sum;
}

static int check(const struct scan *scan, const struct scan *traced, int length, int gap)
{
    fill(scan, length);
    int spoiled = MIDDLE + scan->direction * (int)pick((unsigned)length + 1);
    for (unsigned which = pick(4), byte = pick(256), s = 0; s < 2; s++) {
        if (which >> s & 1)
            streams[s].bytes[spoiled] = (uint8_t)byte;
        streams[s].first = SIZE;
        streams[s].last = -1;
    }
    size_t n = pick(2) ? pick((unsigned)length + 3) : LONGEST + pick(20);
    /* As a key for `int`, no byte is equal to one of these. */
    int key = scan->key + (pick(8) ? 0 : 256 - 512 * (int)pick(2));
    uint64_t expected = traced->run(streams[0].bytes + MIDDLE, streams[1].bytes + MIDDLE, n, key);
    uint64_t expected_effects = take_effects();
    const uint8_t *a = place(scan, &streams[0], gap);
    const uint8_t *b = place(scan, &streams[1], pick(2) ? gap : (int)pick(WIDEST_GAP));
    if (scan->run(a, b, n, key) == expected && take_effects() == expected_effects)
        return 0;
    printf("%s is wrong for length %d, gap %d and bound %zu\n", scan->name, length, gap, n);
    return 1;
}

int main(int argc, char **argv)
{
    (void)argv;
    page_bytes = sysconf(_SC_PAGESIZE);
    for (int s = 0; s < 2; s++) {
        uint8_t *all =
            mmap(NULL, 4 * (size_t)page_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        streams[s].pages = all + page_bytes;
        if (all == MAP_FAILED ||
            mprotect(streams[s].pages, 2 * (size_t)page_bytes, PROT_READ | PROT_WRITE))
            return 2;
    }
    int wrong = 0;
    for (const struct scan *scan = optimized_scans; scan->name; scan++) {
        /* The step chooses the width by the length. */
        static const int lengths[] = {5, 12, 60};
        int trained = lengths[(scan - optimized_scans) % 3];
        for (int round = 0; argc > 1 && round < 200; round++) {
            fill(scan, trained + round % 5);
            scan->run(streams[0].bytes + MIDDLE, streams[1].bytes + MIDDLE, 90 + (round % 3 == 0),
                      scan->key);
        }
        const struct scan *traced = &traced_scans[scan - optimized_scans];
        int failed = 0;
        for (int length = 0; argc == 1 && length <= LONGEST; length++)
            for (int gap = 0; gap < WIDEST_GAP && !failed; gap++)
                failed = check(scan, traced, length, gap) ||
                         (gap % 8 == 0 && check(scan, traced, length, 0));
        wrong |= failed;
    }
    return wrong;
}
