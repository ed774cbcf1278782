/* Loops over bytes, for scan_driver.c. They are compiled twice: as they are, and with TRACED, which
 * tells the driver of each byte that they read. */
#ifndef SCANS_H
#define SCANS_H

#include <stddef.h>
#include <stdint.h>

struct scan {
    const char *name;
    /* `n` bounds it. Going backward, it starts at a[0] too. */
    uint64_t (*run)(const void *a, const void *b, size_t n, int key);
    const char *usual; /* bytes on which it goes on, if `b` has the same */
    uint8_t stop;      /* a byte on which it ends, if `b` has another */
    int key, direction;
};

/* Each ends with a null name. */
extern const struct scan optimized_scans[], traced_scans[];

/* For loops that need an effect. */
extern uint64_t effects, saved[2];

void note_read(const void *byte);

#ifdef TRACED
#define SCANS traced_scans
#define AT(pointer)                                                                                \
    ({                                                                                             \
        __auto_type at_ = (pointer);                                                               \
        note_read(at_);                                                                            \
        *at_;                                                                                      \
    })
#else
#define SCANS optimized_scans
#define AT(pointer) (*(pointer))
#endif

#endif
