/* The text form of a merged profile. It holds all that the binary form does, and most of it may be
 * left out, so that tests can write one by hand. docs/formats.md has the grammar.
 *
 *     edgewise-profile 2
 *     function main
 *       block
 *         edge 1 count 90
 *         edge 2 count 10
 *       block calls puts
 *         edge 2
 *       block
 *     end */
#ifndef EW_PROFDATA_TEXT_TEXT_PROFILE_H
#define EW_PROFDATA_TEXT_TEXT_PROFILE_H

#include "profdata/model/profile.h"

#define EW_TEXT_PROFILE_START "edgewise-profile"
#define EW_TEXT_PROFILE_END "end\n"

extern const char *const ew_purpose_names[EW_PURPOSE_COUNT];

/* `start` may be just the first bytes of a file. */
bool ew_is_text_profile(struct ew_bytes start);

/* Adds a file's counts to `profile`, times `weight`. If any line is malformed, nothing is added. */
int ew_text_profile_add(struct ew_profile *profile, struct ew_bytes file, uint64_t weight,
                        const char *path, struct ew_error *error);

/* A file is the head, each record, and EW_TEXT_PROFILE_END. */
void ew_text_profile_write_head(struct ew_writer *out, const struct ew_profile *profile);
int ew_text_profile_write_record(struct ew_writer *out, const struct ew_record *record,
                                 struct ew_error *error);

#endif
