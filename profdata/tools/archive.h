/* Keeps the raw profiles of builds that no longer exist from piling up.
 *
 * Each build has notes of its own, though most of its functions are those of the build before. So
 * their profiles are merged into one archive, which holds each description once and loses nothing.
 *
 *     1. write the new archive's number into each idle pool, and into the name of the old archive;
 *     2. write the new archive;
 *     3. delete what went into it.
 *
 * No program reuses a pool that has an archive number. A reader skips a pool or an old archive if
 * the archive that it names exists. So each count is read exactly once, even if these steps are
 * interrupted. */
#ifndef EW_PROFDATA_TOOLS_ARCHIVE_H
#define EW_PROFDATA_TOOLS_ARCHIVE_H

/* Best effort: skipping it loses no counts, so it never blocks and reports no errors. */
void ew_archive_old_builds(const char *directory);

#endif
