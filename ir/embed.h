/* Data that passes leave in a module, for tools and for the passes that run at link time. */
#ifndef EW_IR_EMBED_H
#define EW_IR_EMBED_H

#include "base/bytes.h"
#include "ir/values.h"

/* Appends to an ELF section that is not loaded at run time. */
void ew_embed_unloaded(struct ew_job *job, const char *section, struct ew_bytes bytes);

/* Named metadata, as lists of byte strings. */
typedef EW_VECTOR(struct ew_bytes) ew_blobs;
void ew_embed_blob(struct ew_job *job, const char *name, struct ew_bytes bytes);
ew_blobs ew_embedded_blobs(struct ew_job *job, const char *name);
/* Like ew_embedded_blobs, and removes them from the module. */
ew_blobs ew_take_blobs(struct ew_job *job, const char *name);

#endif
