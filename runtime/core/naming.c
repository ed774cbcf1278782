#include "runtime/core/naming.h"

#include "runtime/core/binary.h"
#include "runtime/core/peers.h"
#include "runtime/core/sandbox.h"
#include "runtime/linux/ancestry.h"
#include "runtime/linux/memory.h"
#include "runtime/linux/process.h"

static const char OUTER[] = EW_TEST_VARIABLE "=", HANDED_ON[] = "EDGEWISE_TEST_LABEL=";

_Atomic bool ew_is_named;
EW_SET_APART struct ew_test_naming ew_test;

static size_t length_of(const char *text)
{
    return text ? (size_t)(ew_text_next(text) - text) - 1 : 0;
}

static uint64_t key_of(const char *name)
{
    return length_of(name) > 0 ? ew_test_key(name, length_of(name)) : 0;
}

/* Each half of a byte is a letter. */
void ew_naming_print(const struct ew_test_label *label, char *text)
{
    for (size_t i = 0; i < 2 * sizeof *label; i++)
        *text++ = (char)('a' + (((const uint8_t *)label)[i / 2] >> i % 2 * 4 & 15));
    *text = '\0';
}

static bool parse(const char *text, struct ew_test_label *label)
{
    *label = (struct ew_test_label){0};
    if (length_of(text) != 2 * sizeof *label)
        return false;
    for (size_t i = 0; i < 2 * sizeof *label; i++)
        ((uint8_t *)label)[i / 2] |= (uint8_t)(((text[i] - 'a') & 15) << i % 2 * 4);
    return true;
}

/* A label that was handed on holds only as long as nobody has named another outer test. */
static struct ew_test_naming from_environment(void)
{
    const char *outer = ew_sys_variable(OUTER);
    struct ew_test_naming naming = {0};
    if (parse(ew_sys_variable(HANDED_ON), &naming.label) && naming.label.outer == key_of(outer))
        return naming;
    struct ew_launch launch = ew_sys_launch(OUTER, outer);
    return (struct ew_test_naming){{.outer = key_of(outer),
                                    .program = ew_sys_program_number(),
                                    .process = ew_sys_image_number(),
                                    .run = launch.topmost,
                                    .runner = launch.launcher,
                                    .began_ns = ew_sys_wall_ns()},
                                   outer,
                                   length_of(outer)};
}

/* The program may overwrite its environment, as servers do for a title. Room that has been outgrown
 * stays mapped, since another thread may be reading it. */
void ew_naming_take(const struct ew_test_naming *naming)
{
    EW_SET_APART static char first_room[256], *room;
    EW_SET_APART static size_t room_bytes;
    if (naming->name_bytes > EW_MAX(room_bytes, sizeof first_room) && !ew_is_sandboxed) {
        room = ew_sys_map_private(2 * naming->name_bytes);
        room_bytes = room ? 2 * naming->name_bytes : 0;
    }
    char *copy = room ? room : first_room;
    bool fits = naming->name_bytes <= EW_MAX(room_bytes, sizeof first_room);
    ew_test = (struct ew_test_naming){naming->label, copy, fits ? naming->name_bytes : 0};
    __builtin_memcpy(copy, naming->name, ew_test.name_bytes);
    ew_is_named = true;
}

__attribute__((noinline)) static void start(void)
{
    struct ew_test_naming naming;
    if (!ew_link_facts.is_library || !ew_peers_ask(EW_TELL_TEST, &naming))
        naming = from_environment();
    ew_naming_take(&naming);
}

void ew_naming_start(void)
{
    if (!ew_is_named && (ew_sys_variable(OUTER) || ew_sys_variable(HANDED_ON)))
        start();
}

bool ew_naming_for(const char *name, struct ew_test_naming *naming)
{
    if (ew_is_named)
        *naming = ew_test;
    else if (!ew_peers_ask(EW_TELL_TEST, naming) && !ew_is_sandboxed)
        *naming = from_environment();
    if (naming->label.process == 0)
        return false;
    if (naming->label.process != ew_sys_image_number()) {
        struct ew_test_label inherited;
        EW_SET_APART static bool names_its_own; /* it was started before any inner test */
        if (!names_its_own && parse(ew_sys_variable(HANDED_ON), &inherited) && inherited.inner != 0)
            return false;
        names_its_own = true;
    }
    naming->label.inner = key_of(name);
    naming->label.began_ns = ew_is_sandboxed ? naming->label.began_ns + 1 : ew_sys_wall_ns();
    naming->name = name;
    naming->name_bytes = length_of(name);
    return true;
}
