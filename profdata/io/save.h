/* Writes a profile, or a sum of profiles, as a merged profile. The output is deterministic. */
#ifndef EW_PROFDATA_IO_SAVE_H
#define EW_PROFDATA_IO_SAVE_H

#include "profdata/io/sum.h"

int ew_sum_write(const struct ew_sum *sum, FILE *out, struct ew_error *error);
int ew_sum_save(const struct ew_sum *sum, const char *path, struct ew_error *error);
/* In the text form (profdata/text/text_profile.h). */
int ew_sum_save_text(const struct ew_sum *sum, const char *path, struct ew_error *error);

/* Sorts `profile` as a side effect. */
int ew_profile_save(struct ew_profile *profile, const char *path, struct ew_error *error);

#endif
