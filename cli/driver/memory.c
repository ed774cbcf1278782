#include "cli/driver/memory.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/os/process.h"
#include "pipeline/activity.h"
#include "pipeline/heaps.h"
#include "pipeline/target.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

struct link {
    struct ew_arena *arena;
    const char *support_directory;
    struct ew_command *command;
    const struct ew_heap_kind *heap;
    ew_strings *added;
    struct ew_error *error;
};

/* Half of one allocator and half of another would corrupt memory, so any of these counts: C's, and
 * the operators new and delete. */
static const char TRACE_ALLOCATOR[] =
    "-Wl,-u,malloc,-y,malloc,-y,calloc,-y,realloc,-y,free,"
    "-y,_Znwm,-y,_Znam,-y,_ZdlPv,-y,_ZdaPv,-y,_ZnwmSt11align_val_t,-y,_ZnamSt11align_val_t";

/* Links the program as it is, into a directory that is then removed, and gives the linker's words.
 * Only a linker knows which members of which libraries the program takes. */
static int try_link(const struct link *l, bool *succeeded, struct ew_bytes *said)
{
    const char *temporary = getenv("TMPDIR");
    char *directory =
        ew_format(l->arena, "%s/edgewise-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(directory))
        return ew_fail(l->error, "%s: cannot make the directory: %s; set TMPDIR", directory,
                       strerror(errno));
    ew_strings words = {0};
    EW_PUSH_STRINGS(l->arena, words, "env", "LC_ALL=C", EW_CLANG);
    EW_EACH (argument, l->command->arguments)
        EW_PUSH(l->arena, words, *argument);
    if (l->command->has_fat_objects)
        EW_PUSH(l->arena, words, "-fno-lto");
    if (l->heap->library)
        EW_PUSH(l->arena, words, ew_format(l->arena, "-l%s", l->heap->library));
    EW_PUSH_STRINGS(l->arena, words, TRACE_ALLOCATOR, "-w", "-o",
                    ew_format(l->arena, "%s/program", directory), NULL);
    *succeeded = ew_process_all_output(l->arena, words.at, said);
    return ew_remove_tree(directory, l->error);
}

static bool is_usual_definer(const struct link *l, const char *file)
{
    static const char *const usual[] = {"libc.",   "libstdc++.", "libsupc++.",
                                        "libc++.", "libc++abi.", "ld-linux"};
    const char *name = ew_path_base(file);
    for (size_t i = 0; i < EW_LENGTH(usual); i++)
        if (ew_starts_with(name, usual[i]))
            return true;
    return l->heap->library &&
           ew_starts_with(name, ew_format(l->arena, "lib%s.", l->heap->library));
}

/* Each linker prints "[PREFIX: ]FILE: [shared ]definition of NAME". Returns why the heap must be
 * left alone, or NULL. */
static const char *judge_trace(const struct link *l, struct ew_bytes said)
{
    bool has_any = false;
    for (char *rest = ew_copy(l->arena, said.data, said.size); rest;) {
        char *line = strsep(&rest, "\n"), *end = strstr(line, ": definition of ");
        end = end ? end : strstr(line, ": shared definition of ");
        if (!end)
            continue;
        *end = '\0';
        has_any = true;
        for (char *colon; (colon = strstr(line, ": "));)
            line = colon + 2;
        if (!is_usual_definer(l, line))
            return ew_format(l->arena, "it has an allocator of its own, in %s", ew_path_base(line));
    }
    return has_any ? NULL : "a trial link did not tell which allocator it has";
}

static bool reads_standard_input(const struct ew_command *command)
{
    EW_EACH (input, command->inputs)
        if (strcmp(*input, "-") == 0 || ew_starts_with(*input, "/dev/"))
            return true;
    return false;
}

/* Sets `why` if the heap must be left alone. */
static int find_obstacle(const struct link *l, const char **why)
{
    const struct ew_command *command = l->command;
    const struct ew_heap_kind *heap = l->heap;
    *why = command->sanitizes              ? "it has a sanitizer"
           : command->without_libc         ? "it chooses its own C library"
           : reads_standard_input(command) ? "its source can be read only once"
           : command->is_static && command->heap == EW_HEAP_RECORDED ? "it is linked statically"
                                                                     : NULL;
    bool linked;
    struct ew_bytes said = {0};
    if (*why || try_link(l, &linked, &said) != 0)
        return *why ? 0 : -1;
    const char *text = ew_copy(l->arena, said.data, said.size);
    if (!linked && heap->library &&
        (strstr(text, ew_format(l->arena, " -l%s", heap->library)) ||
         strstr(text, ew_format(l->arena, "not found: %s", heap->library))))
        return ew_fail(
            l->error,
            "-fedgewise-heap=%s: the linker finds no %slib%s; %s, or choose -fedgewise-heap=glibc",
            heap->name, command->is_static ? "static " : "", heap->library,
            command->is_static ? "link dynamically"
                               : ew_format(l->arena, "on Debian, install %s", heap->package));
    *why = judge_trace(l, said);
    /* The weak reference of mimalloc_new.o takes nothing from a static C++ library. */
    if (!*why && heap->library && (strstr(text, "c++.a(") || strstr(text, "c++abi.a(")))
        EW_PUSH(l->arena, *l->added, "-Wl,-u,_ZSt17__throw_bad_allocv");
    return 0;
}

static int add_object(const struct link *l, const char *name)
{
    if (l->command->foreign_abi || !ew_target_is_host(l->command->target))
        return ew_fail(l->error,
                       "%s is there only for the machine that Edgewise was built for; drop "
                       "-fedgewise-heap and -fedgewise-huge-text",
                       name);
    EW_PUSH_STRINGS(l->arena, *l->added, "-Xlinker",
                    ew_format(l->arena, "%s/%s", l->support_directory, name));
    return 0;
}

/* Recording is an aid to `edgewise pgo`, and gives way without a word. */
static int add_heap(const struct link *l)
{
    struct ew_command *command = l->command;
    bool records = command->heap == EW_HEAP_RECORDED;
    if (records && (command->foreign_abi || !ew_target_is_host(command->target)))
        return 0;
    const char *why;
    if (find_obstacle(l, &why) != 0)
        return -1;
    if (why) {
        command->facts |= EW_LEFT_HEAP_ALONE;
        if (!records)
            ew_command_warn(
                ew_format(l->arena, "%s: its heap is left alone, since %s", command->output, why));
        return 0;
    }
    for (size_t i = 0; i < EW_LENGTH(l->heap->objects) && l->heap->objects[i]; i++)
        if (add_object(l, l->heap->objects[i]) != 0)
            return -1;
    if (l->heap->library)
        EW_PUSH(l->arena, *l->added,
                ew_format(l->arena, "-Wl,-u,malloc,--push-state,--no-as-needed,-l%s,--pop-state",
                          l->heap->library));
    if (records)
        EW_PUSH(l->arena, *l->added, "-ldl");
    return 0;
}

/* With other linkers than lld, all code counts as hot. */
static int add_huge_text(const struct link *l)
{
    EW_PUSH(l->arena, *l->added, "-Wl,-z,max-page-size=0x200000");
    if (l->command->uses_lld)
        EW_PUSH_STRINGS(l->arena, *l->added, "-Wl,-z,keep-text-section-prefix",
                        "-Wl,--defsym=__edgewise_hot_start=ADDR(.text.hot)",
                        "-Wl,--defsym=__edgewise_hot_end=ADDR(.text.hot)+SIZEOF(.text.hot)");
    return add_object(l, "huge_text.o");
}

int ew_add_memory_flags(struct ew_arena *arena, const char *support_directory,
                        struct ew_command *command, ew_strings *added, struct ew_error *error)
{
    struct link l = {arena, support_directory, command, &ew_heap_kinds[command->heap], added,
                     error};
    if (!command->links || command->makes_library || command->is_probe)
        return 0;
    if (command->heap != EW_HEAP_DEFAULT && add_heap(&l) != 0)
        return -1;
    return command->wants_huge_text && !command->sanitizes && !command->without_libc
               ? add_huge_text(&l)
               : 0;
}
