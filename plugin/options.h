/* How the settings reach a pass. A compile gets them as options. A linker reads its options before
 * it loads a plugin, so for link-time optimization they travel in the module. That also makes them
 * part of the key of a ThinLTO cache. */
#ifndef EW_PLUGIN_OPTIONS_H
#define EW_PLUGIN_OPTIONS_H

#include "ir/job.h"

/* Fills in the job's settings from the options, or from the module if there are none. */
int ew_read_settings(struct ew_job *job, const char *const *options, size_t option_count);

/* The pass that leaves the settings in the module for the link. */
enum ew_outcome ew_embed_settings(struct ew_job *job);

#endif
