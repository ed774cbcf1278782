#include "runtime/core/binary.h"

#include "profdata/abi/checksum.h"

/* The driver changes it in the object, so this file must not read it. */
const struct ew_link_facts ew_link_facts = {.mark = EW_LINK_MARK};
struct ew_binary ew_binary;

void ew_binary_start(void)
{
    for (const struct ew_module *module = ew_first_module; module != ew_modules_end; module++) {
        *module->position = EW_BIAS + ew_binary.counter_count * sizeof(uint64_t);
        ew_binary.id = ew_binary_id_extend(ew_binary.id, module->notes_checksum);
        ew_binary.counter_count += module->counter_count;
    }
}
