/* Packs a profile, or a sum of them, into a merged one. The same counts always give the same bytes.
 */
#ifndef EW_PROFDATA_IO_SAVE_H
#define EW_PROFDATA_IO_SAVE_H

#include "profdata/io/sum.h"

int ew_sum_write(const struct ew_sum *sum, FILE *out, struct ew_error *error);
int ew_sum_save(const struct ew_sum *sum, const char *path, struct ew_error *error);
/* In the text form (profdata/text/text_profile.h). */
int ew_sum_save_text(const struct ew_sum *sum, const char *path, struct ew_error *error);

/* Sorts the profile. */
int ew_profile_save(struct ew_profile *profile, const char *path, struct ew_error *error);

#endif
