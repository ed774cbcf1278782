/* What the tools say about a profile that is known to lack counts. `losses` is a set of ew_loss. */
#ifndef EW_PROFDATA_MODEL_LOSS_H
#define EW_PROFDATA_MODEL_LOSS_H

#include "base/text/json.h"

/* "counts are missing: CAUSE; CAUSE" */
const char *ew_loss_sentence(struct ew_arena *arena, unsigned losses);

/* Writes the member "lost", a list of causes, unless there are none. */
void ew_losses_json(struct ew_json *json, unsigned losses);

/* Does nothing if there are none. */
void ew_warn_of_losses(unsigned losses);

#endif
