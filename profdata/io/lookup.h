/* Finds functions in a profile without reading all of it, for compiling a single file. */
#ifndef EW_PROFDATA_IO_LOOKUP_H
#define EW_PROFDATA_IO_LOOKUP_H

#include "profdata/format/merged.h"

/* For each key, a list of records. */
struct ew_record_lists {
    struct ew_map list_of;
    EW_VECTOR(ew_ids) lists;
};

struct ew_lookup {
    struct ew_summary summary;
    unsigned losses;
    /* Set if a part of the file proves malformed. The answers are then incomplete. */
    bool failed;
    struct ew_error *error;

    struct ew_profile profile; /* what has been read so far */
    struct ew_bytes mapping;
    struct ew_merged merged;
    struct ew_chunk_cache cache;
    bool *is_read;       /* by chunk */
    ew_directory *pages; /* each is NULL until it is read */
    struct ew_record_lists by_name, by_lookup_key;
    size_t listed;
};

/* `path` is a merged profile or a directory. Close the lookup even if this fails. */
int ew_lookup_open(struct ew_lookup *lookup, const char *path, struct ew_error *error);
void ew_lookup_close(struct ew_lookup *lookup);

/* Both give records in the order of their descriptions, with their contexts sorted. */
ew_records ew_lookup_name(struct ew_arena *arena, struct ew_lookup *lookup, const char *name);
/* The executed functions that have this lookup key (profdata/model/record.h). */
ew_records ew_lookup_by_key(struct ew_arena *arena, struct ew_lookup *lookup, uint32_t lookup_key);

#endif
