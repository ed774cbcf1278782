/* How a training run used the heap. The record is a file that every process maps and adds to. */
#ifndef EW_PROFDATA_ABI_HEAP_RECORD_H
#define EW_PROFDATA_ABI_HEAP_RECORD_H

#include <stdint.h>

/* Names an existing record. Without it, nothing is recorded. */
#define EW_HEAP_RECORD_VARIABLE "EDGEWISE_HEAP_RECORD"
#define EW_HEAP_RECORD_MAGIC 0x3150414548205745U /* "EW HEAP1" */

/* Class 0 is up to 16 bytes, and each further one up to twice the last. The last has no limit. */
enum { EW_SIZE_CLASSES = 24, EW_LEAST_SIZE_BITS = 4 };

struct ew_heap_record {
    uint64_t magic, processes;
    uint64_t calls[EW_SIZE_CLASSES]; /* allocations, by the size asked for */
    uint64_t bytes;                  /* their sum */
    uint64_t peak_bytes;             /* the most that one process held at once */
    uint64_t regained_bytes;         /* given back to the kernel, and later taken from it again */
    uint64_t cpu_us;                 /* of the whole training command, added by `edgewise pgo` */
};

#endif
