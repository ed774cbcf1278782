#include "cli/pgo/heap_use.h"

#include "base/os/file.h"

#include <inttypes.h>

/* About what glibc takes for a malloc and its free, and Linux for a fresh page and its return. */
static const double CALL_US = 0.02, PAGE_US = 1;
enum { PAGE_BYTES = 4096 };

/* Another heap saves at most about half of this share, and less than 2% is hard to tell. */
static const double WORTHWHILE_SHARE = 0.04;

int ew_heap_record_write(const char *path, struct ew_heap_record record, struct ew_error *error)
{
    record.magic = EW_HEAP_RECORD_MAGIC;
    return ew_file_write(path, (struct ew_bytes){(const uint8_t *)&record, sizeof record}, error);
}

struct ew_heap_record ew_heap_record_read(struct ew_arena *arena, const char *path)
{
    struct ew_heap_record record = {0};
    struct ew_reader in = ew_read(ew_file_read_if_regular(arena, path));
    ew_get_into(&in, &record, sizeof record);
    return ew_read_whole(&in) && record.magic == EW_HEAP_RECORD_MAGIC ? record
                                                                      : (struct ew_heap_record){0};
}

static uint64_t count_calls(const struct ew_heap_record *record)
{
    uint64_t calls = 0;
    for (int size = 0; size < EW_SIZE_CLASSES; size++)
        calls = ew_add_saturating(calls, record->calls[size]);
    return calls;
}

double ew_heap_share(const struct ew_heap_record *record)
{
    double pages = ((double)record->peak_bytes + (double)record->regained_bytes) / PAGE_BYTES;
    return ((double)count_calls(record) * CALL_US + pages * PAGE_US) /
           (double)EW_MAX(record->cpu_us, 1);
}

const char *ew_size_text(struct ew_arena *arena, uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    double amount = (double)bytes;
    for (; amount >= 1024 && unit + 1 < EW_LENGTH(units); unit++)
        amount /= 1024;
    return ew_format(arena, "%.*f %s", unit > 0 && amount < 100, amount, units[unit]);
}

/* The size that this share of the calls stayed within. */
static const char *quantile_text(struct ew_arena *arena, const struct ew_heap_record *record,
                                 double share)
{
    double left = share * (double)count_calls(record);
    for (int size = 0; size + 1 < EW_SIZE_CLASSES; size++)
        if ((left -= (double)record->calls[size]) <= 0)
            return ew_size_text(arena, (uint64_t)1 << (EW_LEAST_SIZE_BITS + size));
    return "any size";
}

void ew_heap_print(struct ew_arena *arena, const struct ew_heap_record *record, bool tunes)
{
    uint64_t calls = count_calls(record);
    if (record->processes == 0 || calls == 0)
        return;
    printf("heap: %" PRIu64 " allocations of %s in all, half of them up to %s and 99%% up to %s; "
           "peak %s; %s given back and asked for again\n",
           calls, ew_size_text(arena, record->bytes), quantile_text(arena, record, 0.5),
           quantile_text(arena, record, 0.99), ew_size_text(arena, record->peak_bytes),
           ew_size_text(arena, record->regained_bytes));
    if (!tunes && ew_heap_share(record) >= WORTHWHILE_SHARE)
        printf("the heap is worth tuning: it may take %.0f%% of the time; --tune tries others\n",
               EW_MIN(100 * ew_heap_share(record), 99));
}
