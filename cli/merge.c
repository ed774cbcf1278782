/* edgewise merge */
#include "profdata/merge/merge.h"
#include "base/os/file.h"
#include "base/os/parallel.h"
#include "base/text/lines.h"
#include "cli/coverage_options.h"
#include "coverage/write/format.h"

#include <ctype.h>
#include <stdlib.h>

struct options {
    struct ew_arena *arena;
    struct ew_merge_request request;
    ew_strings lists;
};

enum {
    OPTION_WEIGHTED = 256,
    OPTION_SKIP,
    OPTION_FAILURE_MODE,
    OPTION_TEXT,
    OPTION_SPARSE,
    OPTION_IGNORED
};

/* "WEIGHT,PATH". */
static bool parse_weighted(const char *text, struct ew_weighted_path *input)
{
    size_t digits = strspn(text, "0123456789");
    uint64_t weight = strtoull(text, NULL, 10);
    if (digits == 0 || digits > 18 || text[digits] != ',' || weight == 0)
        return false;
    *input = (struct ew_weighted_path){text + digits + 1, weight};
    return true;
}

static bool parse_boolean(const struct argp_state *state, const char *text)
{
    static const char *const names[] = {"false", "true", "0", "1"};
    static const bool values[] = {false, true, false, true};
    return values[ew_parse_choice(state, names, EW_LENGTH(names), "value", text)];
}

static error_t take_option(int key, char *value, struct argp_state *state)
{
    struct options *options = state->input;
    struct ew_merge_request *request = &options->request;
    struct ew_weighted_path input = {value, 1};
    switch (key) {
    case OPTION_WEIGHTED:
        if (!parse_weighted(value, &input))
            argp_error(state, "'%s' is not WEIGHT,PATH with a whole weight above 0", value);
        /* fall through */
    case ARGP_KEY_ARG:
        EW_PUSH(options->arena, request->inputs, input);
        return 0;
    case 'o':
        request->output = value;
        return 0;
    case 'f':
        EW_PUSH(options->arena, options->lists, value);
        return 0;
    case 'j':
        ew_parallel_limit((unsigned)ew_parse_number(state, value));
        return 0;
    case OPTION_SKIP:
        request->skip_damaged = true;
        return 0;
    case OPTION_FAILURE_MODE:
        request->skip_damaged = ew_parse_choice(state, (const char *[]){"any", "all", "warn"}, 3,
                                                "failure mode", value) > 0;
        return 0;
    case OPTION_TEXT:
        request->text = true;
        return 0;
    case OPTION_SPARSE:
        request->sparse = !value || parse_boolean(state, value);
        return 0;
    case ARGP_KEY_SUCCESS:
        if (!request->output)
            argp_error(state, "name the output with -o PATH");
        return 0;
    default:
        return key == OPTION_IGNORED ? 0 : ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"output", 'o', "PATH", 0, "Write here: a file, or for .gcda trees a directory", 0},
            {"weighted-input", OPTION_WEIGHTED, "WEIGHT,PATH", 0,
             "An input whose counts are multiplied", 0},
            {"input-files", 'f', "FILE", 0,
             "Read inputs from a list, one PATH or WEIGHT,PATH on a line; - is standard input", 0},
            {"skip-damaged", OPTION_SKIP, NULL, 0, "List damaged inputs and go on without them", 0},
            {"jobs", 'j', "N", 0, "Use N threads (default: one for each core)", 0},
            {"num-threads", 0, NULL, OPTION_ALIAS, NULL, 0},
            {NULL, 0, NULL, 0, "As in llvm-profdata:", 1},
            {"text", OPTION_TEXT, NULL, 0, "Write the profile as text", 1},
            {"sparse", OPTION_SPARSE, "BOOLEAN", OPTION_ARG_OPTIONAL,
             "Leave out of an LLVM profile the functions that never ran", 1},
            {"failure-mode", OPTION_FAILURE_MODE, "MODE", 0,
             "'any' is the default; 'all' and 'warn' are --skip-damaged", 1},
            {"instr", OPTION_IGNORED, NULL, OPTION_HIDDEN, NULL, 1},
            {"binary", OPTION_IGNORED, NULL, OPTION_HIDDEN, NULL, 1},
            {0}},
    .parser = take_option,
    .args_doc = "INPUT...",
    .doc = "Adds together profiles of one kind: Edgewise's, LLVM's, or trees of .gcda files. With "
           "an LCOV file or a binary of LLVM's source-based coverage among the inputs, they may be "
           "of any kinds, and the output is an LCOV file. An "
           "INPUT is a file, "
           "a directory to search, or - for a profile on standard input."
           "\vExample: edgewise merge -o app.ewprof raw --weighted-input 3,production.ewprof"};

static int read_list(struct options *options, const char *path, struct ew_error *error)
{
    struct ew_bytes text;
    if (ew_file_read(options->arena, path, &text, error) != 0)
        return -1;
    struct ew_arena scratch = {0};
    ew_lines lines = ew_split_lines(&scratch, text);
    EW_RESERVE(options->arena, options->request.inputs, lines.count);
    EW_EACH (line, lines) {
        while (line->size > 0 && isblank(line->data[line->size - 1]))
            line->size--;
        char *entry = (char *)line->data; /* split in place, since a list can be long */
        entry[line->size] = '\0';
        entry += strspn(entry, " \t");
        struct ew_weighted_path input = {entry, 1};
        parse_weighted(entry, &input);
        if (*entry && *entry != '#')
            EW_PUSH(options->arena, options->request.inputs, input);
    }
    ew_arena_free(&scratch);
    return 0;
}

/* Profiles come by the thousand, so those that are known by their names are not opened. */
static bool needs_report(struct ew_arena *arena, const struct ew_merge_request *request)
{
    EW_EACH (input, request->inputs)
        if (!(ew_kind_of_name(input->path) & ~(unsigned)EW_OBJECT_FILE) &&
            ew_needs_report(arena, input->path))
            return true;
    return false;
}

/* Only by source line can counts of different kinds be added up. */
static int merge_into_tracefile(struct ew_arena *arena, const struct ew_merge_request *request,
                                struct ew_error *error)
{
    static struct ew_coverage_inputs inputs = {.locator.system_headers = true};
    static struct ew_report report;
    ew_strings paths = {0};
    EW_EACH (input, request->inputs) {
        if (input->weight != 1 || request->skip_damaged)
            return ew_fail(error,
                           "a merge into an LCOV file takes neither weights nor --skip-damaged");
        EW_PUSH(arena, paths, input->path);
    }
    if (ew_find_coverage_inputs(arena, &inputs, paths, error) != 0 ||
        ew_gather(&inputs, &(struct ew_gather_options){.ignore_markers = true, .mangled = true},
                  &report, error) != 0)
        return -1;
    return ew_write_report(&report, &ew_lcov_format, request->output, error);
}

int ew_merge_main(struct ew_arena *arena, int argc, char **argv, struct ew_error *error)
{
    struct options options = {.arena = arena};
    ew_check_spelling(arena, &parser, argc, argv);
    argp_parse(&parser, argc, argv, ARGP_LONG_ONLY, NULL,
               &options); /* llvm-profdata's flags may have one dash */
    EW_EACH (list, options.lists)
        if (read_list(&options, *list, error) != 0)
            return -1;
    if (options.request.inputs.count == 0)
        return ew_fail(error, "nothing to merge; name at least one profile or directory");
    return (needs_report(arena, &options.request) ? merge_into_tracefile
                                                  : ew_merge)(arena, &options.request, error);
}
