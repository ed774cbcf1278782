#include "profdata/gcov/sum.h"

#include "profdata/model/histogram.h"

/* gcc tracks at most MOST_VALUES values at a site. No real function comes near MOST_COUNTERS. */
enum { MOST_VALUES = 32, MOST_COUNTERS = 1 << 24 };

enum rule { ADD, COMMON_VALUES, OR, EARLIEST };
static const enum rule RULES[EW_COUNTER_KINDS] = {
    ADD, ADD, ADD, COMMON_VALUES, COMMON_VALUES, ADD, OR, EARLIEST, OR, OR};

/* In the file: a total, negated once a value has been dropped; a length; and that many pairs. */
struct value_site {
    uint64_t total;
    bool overflowed;
    ew_histogram values;
};

struct summed_counters {
    bool present;
    size_t count;     /* of counters, or of sites */
    uint64_t *values; /* NULL while all are 0 */
    struct value_site *sites;
};

struct ew_summed_function {
    bool present;
    uint32_t identity[3];
    struct summed_counters kind[EW_COUNTER_KINDS];
};

static bool may_shorten(const struct ew_gcov_header *header, bool from_clang, int kind)
{
    return RULES[kind] != COMMON_VALUES && header->major >= 11 && !from_clang;
}

/* How many counters or sites there are; SIZE_MAX if they are malformed. */
static size_t measure(const struct ew_gcov_counters *counters, enum rule rule)
{
    if (counters->count > MOST_COUNTERS)
        return SIZE_MAX;
    if (rule != COMMON_VALUES)
        return counters->count;
    size_t sites = 0;
    for (size_t at = 0; at < counters->count; sites++) {
        uint64_t length =
            at + 2 <= counters->count ? ew_gcov_counter(counters->values, at + 1) : UINT64_MAX;
        if (length > MOST_VALUES || (at += 2 + 2 * length) > counters->count)
            return SIZE_MAX;
    }
    return sites;
}

static bool fits(const struct ew_summed_function *sum, const struct ew_gcov_function_data *function)
{
    const uint32_t identity[] = {function->ident, function->line_checksum,
                                 function->graph_checksum};
    bool known = sum && sum->present;
    if (known && memcmp(sum->identity, identity, sizeof identity) != 0)
        return false;
    for (int k = 0; k < EW_COUNTER_KINDS; k++) {
        size_t count = measure(&function->kind[k], RULES[k]);
        if (count == SIZE_MAX || (known && (sum->kind[k].present != function->kind[k].present ||
                                            sum->kind[k].count != count)))
            return false;
    }
    return true;
}

/* Whether the input uses the short form for all-zero counters where the output would have to write
 * each zero. No compiler does that, and a few bytes of input could expand to gigabytes. */
static bool hides_zeros(bool from_clang, const struct ew_gcov_data *data,
                        const struct ew_gcov_function_data *function)
{
    for (int k = 0; k < EW_COUNTER_KINDS; k++)
        if (function->kind[k].count > 0 && !function->kind[k].values &&
            !may_shorten(&data->header, from_clang, k))
            return true;
    return false;
}

static int check(const struct ew_gcov_sum *sum, const struct ew_gcov_data *data, const char *path,
                 struct ew_error *error)
{
    bool sound = !sum->first_path || (sum->header.version == data->header.version &&
                                      sum->function_count == data->functions.count);
    for (size_t f = 0; sound && f < data->functions.count; f++) {
        const struct ew_gcov_function_data *function = &data->functions.at[f];
        if (hides_zeros(sum->first_path ? sum->from_clang : data->summary_is_last, data, function))
            return ew_fail(error, "%s: gcov data is damaged; delete it and run the program again",
                           path);
        if (data->header.major < 11 && (function->kind[3].present || function->kind[4].present))
            return ew_fail(error,
                           "%s: value profiles of gcc %u are not supported; use its gcov-tool",
                           path, data->header.major);
        sound =
            function->is_placeholder || fits(sum->first_path ? &sum->functions[f] : NULL, function);
    }
    if (sound)
        return 0;
    return ew_fail(
        error,
        "%s: is damaged, or is from another compilation than %s; merge the runs of one build", path,
        sum->first_path ? sum->first_path : "its own header says");
}

static uint64_t add_signed(uint64_t sum, uint64_t count, uint64_t weight)
{
    return EW_MIN(ew_add_saturating(sum, ew_multiply_saturating(count, weight)), INT64_MAX);
}

static void add_sites(struct ew_arena *arena, struct summed_counters *sum, const uint8_t *values,
                      uint64_t weight)
{
    sum->sites = sum->sites ? sum->sites : EW_NEW(arena, struct value_site, sum->count);
    for (size_t s = 0, at = 0; s < sum->count; s++) {
        struct value_site *site = &sum->sites[s];
        uint64_t total = ew_gcov_counter(values, at++);
        site->overflowed |= (int64_t)total < 0;
        site->total = add_signed(site->total, (int64_t)total < 0 ? -total : total, weight);
        for (uint64_t left = ew_gcov_counter(values, at++); left > 0; left--, at += 2)
            ew_histogram_add(arena, &site->values,
                             (struct ew_value_count){ew_gcov_counter(values, at),
                                                     ew_gcov_counter(values, at + 1)},
                             weight);
    }
}

static void add_counters(struct ew_arena *arena, struct summed_counters *sum, const uint8_t *values,
                         int kind, uint64_t weight)
{
    enum { AVERAGE = 5 }; /* its sums are of addresses and sizes, and wrap in gcc too */
    sum->values = sum->values ? sum->values : EW_NEW(arena, uint64_t, sum->count);
    for (size_t c = 0; c < sum->count; c++) {
        uint64_t value = ew_gcov_counter(values, c), *into = &sum->values[c];
        if (RULES[kind] == ADD)
            *into = kind == AVERAGE ? *into + value * weight : add_signed(*into, value, weight);
        else if (RULES[kind] == OR)
            *into |= value;
        else if (value != 0 && (*into == 0 || value < *into))
            *into = value;
    }
}

int ew_gcov_sum_add(struct ew_gcov_sum *sum, const struct ew_gcov_data *data, uint64_t weight,
                    const char *path, struct ew_error *error)
{
    if (check(sum, data, path, error) != 0)
        return -1;
    if (!sum->first_path)
        *sum = (struct ew_gcov_sum){
            sum->arena,
            path,
            data->header,
            data->summary_is_last,
            0,
            0,
            data->functions.count,
            EW_NEW(sum->arena, struct ew_summed_function, data->functions.count)};
    /* The least stamp is kept, so that the order of inputs does not matter. */
    sum->header.stamp = EW_MIN(sum->header.stamp, data->header.stamp);
    sum->runs = add_signed(sum->runs, data->runs, weight);
    sum->sum_of_largest = add_signed(sum->sum_of_largest, data->sum_of_largest, weight);
    for (size_t f = 0; f < data->functions.count; f++) {
        const struct ew_gcov_function_data *function = &data->functions.at[f];
        struct ew_summed_function *into = &sum->functions[f];
        if (function->is_placeholder)
            continue;
        for (int k = 0; k < EW_COUNTER_KINDS; k++) {
            if (!into->present)
                into->kind[k] =
                    (struct summed_counters){.present = function->kind[k].present,
                                             .count = measure(&function->kind[k], RULES[k])};
            if (function->kind[k].values && RULES[k] == COMMON_VALUES)
                add_sites(sum->arena, &into->kind[k], function->kind[k].values, weight);
            else if (function->kind[k].values)
                add_counters(sum->arena, &into->kind[k], function->kind[k].values, k, weight);
        }
        into->present = true;
        memcpy(
            into->identity,
            (const uint32_t[]){function->ident, function->line_checksum, function->graph_checksum},
            sizeof into->identity);
    }
    return 0;
}

static void write_counters(struct ew_writer *out, const struct ew_gcov_sum *sum,
                           struct summed_counters *counters, int kind)
{
    size_t record = ew_gcov_begin_record(out, EW_TAG_COUNTERS((unsigned)kind));
    if (!counters->values && may_shorten(&sum->header, sum->from_clang, kind)) {
        out->count -= sizeof(uint32_t); /* all zeros: a negative length, and nothing after it */
        ew_put_u32(out, -(uint32_t)(counters->count * sizeof(uint64_t) /
                                    ew_gcov_unit_bytes(&sum->header)));
        return;
    }
    for (size_t c = 0; c < counters->count; c++) {
        if (RULES[kind] != COMMON_VALUES) {
            ew_put_u64(out, counters->values ? counters->values[c] : 0);
            continue;
        }
        struct value_site site = counters->sites ? counters->sites[c] : (struct value_site){0};
        site.overflowed |= site.values.count > MOST_VALUES;
        ew_histogram_keep_commonest(&site.values, MOST_VALUES);
        ew_put_u64(out, site.overflowed ? -site.total : site.total);
        ew_put_u64(out, site.values.count);
        ew_put_raw(out, site.values.at, site.values.count * sizeof *site.values.at);
    }
    ew_gcov_end_record(out, &sum->header, record);
}

static void write_summary(struct ew_writer *out, const struct ew_gcov_sum *sum)
{
    bool old = sum->header.major < 9;
    size_t record = ew_gcov_begin_record(out, old ? EW_TAG_OLD_SUMMARY : EW_TAG_SUMMARY);
    ew_put_raw(out, &(uint64_t){0}, old ? sizeof(uint64_t) : 0);
    ew_put_u32(out, (uint32_t)EW_MIN(sum->runs, UINT32_MAX));
    if (!old)
        ew_put_u32(out, (uint32_t)EW_MIN(sum->sum_of_largest, UINT32_MAX));
    ew_gcov_end_record(out, &sum->header, record);
}

void ew_gcov_sum_write(struct ew_writer *out, const struct ew_gcov_sum *sum)
{
    const uint32_t header[] = {EW_GCDA_MAGIC, sum->header.version, sum->header.stamp,
                               sum->header.checksum};
    ew_put_raw(out, header, sizeof header - (sum->header.major >= 12 ? 0 : sizeof(uint32_t)));
    if (!sum->from_clang)
        write_summary(out, sum);
    for (struct ew_summed_function *function = sum->functions;
         function < sum->functions + sum->function_count; function++) {
        size_t record = ew_gcov_begin_record(out, EW_TAG_FUNCTION);
        ew_put_raw(out, function->identity, function->present ? sizeof function->identity : 0);
        ew_gcov_end_record(out, &sum->header, record);
        for (int k = 0; k < EW_COUNTER_KINDS; k++)
            if (function->kind[k].present)
                write_counters(out, sum, &function->kind[k], k);
    }
    if (sum->from_clang)
        write_summary(out, sum);
    ew_put_raw(out, &(uint64_t){0}, sum->from_clang ? 8 : 4);
}
