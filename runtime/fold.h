/* Folding: moving the counts of the slabs that nobody holds into the compressed dump.
 *
 *     1. seal each slab, so that nobody counts in it again;
 *     2. replace the dump by one that adds their counts and lists their nonces;
 *     3. delete them.
 *
 * A reader counts a slab unless the dump lists it, so each count is read once wherever
 * a fold is cut short. Not folding loses nothing, so a fold never waits and never complains. */
#ifndef EW_RUNTIME_FOLD_H
#define EW_RUNTIME_FOLD_H

void ew_fold(void);

#endif
