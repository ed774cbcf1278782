/* The statements of a text profile that hold a function's coverage mapping. */
#ifndef EW_PROFDATA_TEXT_TEXT_MAPPING_H
#define EW_PROFDATA_TEXT_TEXT_MAPPING_H

#include "profdata/model/mapping.h"
#include "profdata/text/words.h"

void ew_text_mapping_write(struct ew_writer *out, const struct ew_mapping *mapping,
                           const uint64_t *probe_counts);

/* Returns false, having taken nothing, if the line is no such statement. A term that is a probe is
 * followed by its count, which is left for the caller. */
bool ew_text_mapping_parse(struct ew_words *words, struct ew_mapping *mapping);

#endif
