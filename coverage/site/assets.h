/* The site's style sheet, script and icon, which the assembler embeds in the program. */
#ifndef EW_COVERAGE_SITE_ASSETS_H
#define EW_COVERAGE_SITE_ASSETS_H

#include "base/arena.h"
#include "base/error.h"

int ew_site_write_assets(struct ew_arena *arena, const char *directory, struct ew_error *error);

/* A hash of them. Links carry it, so that a browser's cache never pairs them with newer pages. */
uint32_t ew_site_assets_version(void);

#endif
