/* Keeps the raw profiles of builds that no longer exist from piling up.
 *
 * Each build has notes of its own, though most of its functions are those of the build before. So
 * their profiles are merged into one archive, which holds each description once and loses nothing.
 *
 *     1. write the new archive's number into each idle pool, and into the name of the old archive;
 *     2. write the new archive;
 *     3. delete what went into it.
 *
 * No program takes up a pool with such a number. A reader passes over a pool or an archive if the
 * one that it names exists. So each count is read once wherever this is cut short. */
#ifndef EW_PROFDATA_TOOLS_ARCHIVE_H
#define EW_PROFDATA_TOOLS_ARCHIVE_H

/* Not archiving loses nothing, so this never waits and never complains. */
void ew_archive_old_builds(const char *directory);

#endif
