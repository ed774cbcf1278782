/* Groups the files of our own profiles into inputs, and loads those into one profile. */
#ifndef EW_PROFDATA_IO_INPUTS_H
#define EW_PROFDATA_IO_INPUTS_H

#include "profdata/format/merged.h"
#include "profdata/format/notes.h"
#include "profdata/io/discovery.h"
#include "profdata/io/input.h"

struct ew_inputs {
    struct ew_arena *arena;
    bool raw_only; /* skip merged profiles in directories */

    ew_input_list list;
    struct ew_map named_stems;
};

/* A directory is searched at any depth, and copies within it count once. One raw file stands for
 * all its binary's files in that directory, however many of them are named. */
int ew_inputs_add(struct ew_inputs *inputs, const char *path, struct ew_error *error);

/* Like ew_inputs_add, for the result of ew_discover. */
int ew_inputs_add_found(struct ew_inputs *inputs, const struct ew_found_input *found,
                        struct ew_error *error);

/* Adds the profiles among `files`, which are sorted. */
void ew_inputs_add_listing(struct ew_inputs *inputs, ew_strings files);

/* Adds inputs to a profile, one after another. To initialize, zero it and set `profile`. */
struct ew_loader {
    struct ew_profile *profile;
    struct ew_notes_cache notes;
    struct ew_chunk_cache chunks;
};

int ew_loader_add(struct ew_loader *loader, const struct ew_input *input, struct ew_error *error);
/* Completes the profile. Call it after the last input. */
void ew_loader_finish(const struct ew_loader *loader);

int ew_inputs_load(const struct ew_inputs *inputs, struct ew_profile *profile,
                   struct ew_error *error);

/* Loads one file or directory; it is an error if that holds no profile. */
int ew_profile_load(struct ew_profile *profile, const char *path, struct ew_error *error);

#endif
