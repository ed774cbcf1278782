/* A set of byte values, and the vector code that tests many bytes against it. */
#ifndef EW_OPT_TRANSFORM_BYTE_CLASS_H
#define EW_OPT_TRANSFORM_BYTE_CLASS_H

#include "ir/values.h"

enum { EW_BYTE_VALUES = 256 };

struct ew_byte_class {
    bool has[EW_BYTE_VALUES];
};

bool ew_classes_equal(const struct ew_byte_class *a, const struct ew_byte_class *b);

/* About how many vector instructions the test takes. */
unsigned ew_class_cost(const struct ew_byte_class *class);

/* For each lane of `bytes`, whether it lies outside the class. */
LLVMValueRef ew_build_outside_class(struct ew_job *job, const struct ew_byte_class *class,
                                    LLVMValueRef bytes);

#endif
