/* Which of clang's unoptimized instructions stand for something that the programmer wrote. The aim
 * is to choose the same executable lines as gcov, at every optimization level. */
#ifndef EW_INSTRUMENT_SOURCE_CODE_H
#define EW_INSTRUMENT_SOURCE_CODE_H

#include "base/bytes.h"
#include "ir/values.h"

struct ew_code_context {
    struct ew_bytes text; /* the source from the instruction's location on */

    bool line_has_code; /* an earlier instruction made the line executable */
};

/* Whether an instruction makes its line executable. */
bool ew_is_code(LLVMValueRef instruction, struct ew_code_context context);

/* Whether a terminator with several successors is a choice in the source. Exceptions, clean-ups and
 * coroutines bring branches of their own. */
bool ew_is_decision(LLVMValueRef terminator);

#endif
