/* Runs the training command, keeps its profile, and judges whether that can be trusted. */
#ifndef EW_CLI_PGO_TRAINING_H
#define EW_CLI_PGO_TRAINING_H

#include "cli/pgo/options.h"
#include "cli/pgo/products.h"

ew_strings ew_training_flags(const struct ew_stage *stage);

/* `products` are those of the training build. Counts and a profile that an earlier run left are
 * moved aside, and a training that fails replaces nothing. */
int ew_train(struct ew_stage *stage, const struct ew_pgo_options *options, ew_products products);

/* Fails if the profile lacks counts, unless the options allow that. `path` is for the message. */
int ew_check_losses(const struct ew_stage *stage, const struct ew_pgo_options *options,
                    const struct ew_profile *profile, const char *path);

#endif
