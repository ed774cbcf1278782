/* Under ThinLTO, a class of bytes may be a constant table of another file. LLVM imports its
 * contents, but drops them just before scans are widened. So until then the table passes for an
 * inline variable, which LLVM keeps. */
#ifndef EW_OPT_TRANSFORM_IMPORTED_TABLES_H
#define EW_OPT_TRANSFORM_IMPORTED_TABLES_H

#include "ir/job.h"

enum ew_outcome ew_keep_imported_tables(struct ew_job *job);

/* Makes them declarations, as LLVM would have. Returns whether there were any. */
bool ew_drop_imported_tables(struct ew_job *job);

#endif
