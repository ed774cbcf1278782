/* Renders what the journal says of one function. */
#ifndef EW_PROFDATA_TOOLS_EXPLANATION_H
#define EW_PROFDATA_TOOLS_EXPLANATION_H

#include "profdata/format/journal.h"

struct ew_explanation {
    const char *name, *path;
    const struct ew_layout_entry *layout; /* or NULL */
    EW_VECTOR(struct ew_loop_entry) loops;
    EW_VECTOR(struct ew_remark_entry) remarks;
};

void ew_explain_as_text(struct ew_writer *out, const struct ew_explanation *explanation);
void ew_explain_as_dot(struct ew_writer *out, const struct ew_explanation *explanation);

#endif
