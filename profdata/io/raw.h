/* Raw profiles: the notes, pool and dump that one binary leaves in one directory.
 * They may be read while the program runs; each count is then read exactly once. */
#ifndef EW_PROFDATA_IO_RAW_H
#define EW_PROFDATA_IO_RAW_H

#include "profdata/format/notes.h"

/* The path of a raw file without its suffix. */
char *ew_raw_stem(struct ew_arena *arena, const char *path);

/* The path of archive `number` in the directory of the raw file `neighbour`. */
char *ew_archive_path(struct ew_arena *arena, const char *neighbour, uint64_t number);

/* Adds the profile whose files start with `stem`. `files` are those known to exist. Nothing is
 * added unless all of them are valid. The counts reach the probes only in ew_credit_probes. */
int ew_raw_add(struct ew_profile *profile, struct ew_notes_cache *cache, const char *stem,
               const char *const *files, size_t file_count, uint64_t weight,
               struct ew_error *error);

/* A profile's counters as the program counts them, and then its number of runs. Empty if it cannot
 * be read. */
typedef EW_VECTOR(uint64_t) ew_raw_totals;
ew_raw_totals ew_raw_read_totals(struct ew_arena *arena, const char *stem, const char *const *files,
                                 size_t file_count);

#endif
