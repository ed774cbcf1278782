/* What the tools say about a profile that is known to lack counts. `losses` is a set of ew_loss. */
#ifndef EW_PROFDATA_MODEL_LOSS_H
#define EW_PROFDATA_MODEL_LOSS_H

#include "base/text/json.h"

/* Returns "counts are missing: CAUSE; CAUSE". */
const char *ew_loss_sentence(struct ew_arena *arena, unsigned losses);

/* Writes the member "lost", a list of causes, unless `losses` is 0. */
void ew_losses_json(struct ew_json *json, unsigned losses);

/* Does nothing if `losses` is 0. */
void ew_warn_of_losses(unsigned losses);

#endif
