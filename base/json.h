/* Writing JSON text. */
#ifndef EW_BASE_JSON_H
#define EW_BASE_JSON_H

#include <stdio.h>

void ew_json_string(FILE *out, const char *text);

#endif
