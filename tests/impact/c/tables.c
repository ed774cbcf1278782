#include "shapes.h"

const int squares[] = {0, 1, 4, 9};
