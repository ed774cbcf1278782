/* The last touches that make an optimized build fit to install. */
#ifndef EW_CLI_PGO_SHIPPING_H
#define EW_CLI_PGO_SHIPPING_H

#include "cli/pgo/products.h"

/* Takes the bitcode out of static libraries, and warns of whatever a link had to give up. */
int ew_prepare_shipping(const struct ew_stage *stage, const struct ew_build_run *run);

#endif
