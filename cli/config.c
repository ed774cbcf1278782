#include "cli/config.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/text/suggest.h"
#include "cli/toml.h"

static const char *const TABLES[] = {"report", "export", "tests"};

enum { OPTION_NO_CONFIG = 1024, OPTION_SPEAKER };

/* The settings become words before the command line's. A hidden option around them changes the name
 * in argp's messages, so that one about a bad value names the file and the line. */
static const struct argp_option OWN_OPTIONS[] = {
    {"no-config", OPTION_NO_CONFIG, NULL, 0, "Do not read edgewise.toml", 0},
    {"speaking-for", OPTION_SPEAKER, "NAME", OPTION_HIDDEN, NULL, 0},
    {0}};

static error_t take_own_option(int key, char *value, struct argp_state *state)
{
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = state->input;
    else if (key == OPTION_SPEAKER)
        state->name = value;
    else if (key != OPTION_NO_CONFIG)
        return ARGP_ERR_UNKNOWN;
    return 0;
}

struct setting {
    unsigned index, order, line;
    const char *word;
};

struct config {
    struct ew_arena *arena;
    const char *table, *path;
    ew_options options;
    struct ew_map given; /* the keys of the options on the command line */
    EW_VECTOR(struct setting) settings;
    struct ew_error *error;
    bool has_failed;
};

/* Formats and their outputs go together, so either flag replaces both. */
static uint64_t group_of(int key)
{
    return (uint64_t)(key == 'o' ? 'f' : key);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): argp gives the type. */
static error_t note_option(int key, char *value, struct argp_state *state)
{
    (void)value;
    struct config *c = state->input;
    ew_map_mark(c->arena, &c->given, group_of(key));
    return 0;
}

static void note_given(struct config *c, int argc, char **argv)
{
    EW_PUSH(c->arena, c->options, (struct argp_option){0});
    argp_parse(&(struct argp){.options = c->options.at, .parser = note_option}, argc, argv,
               ARGP_SILENT | ARGP_IN_ORDER, NULL, c);
    c->options.count--;
}

static const char *find_file(struct ew_arena *arena)
{
    for (const char *at = ew_path_real(arena, ".");; at = ew_path_directory(arena, at)) {
        const char *path = ew_path_join(arena, at, "edgewise.toml");
        if (ew_is_regular_file(path))
            return path;
        if (!at[1])
            return NULL;
    }
}

static const char *resolve(const struct config *c, const struct argp_option *option,
                           const char *text)
{
    const char *path = ew_path_join(c->arena, ew_path_directory(c->arena, c->path), text);
    bool is_path = strcmp(option->arg, "PATH") == 0 || strcmp(option->arg, "DIR") == 0 ||
                   strcmp(option->arg, "FILE") == 0 ||
                   (ew_starts_with(option->arg, "FILE|") && ew_is_regular_file(path));
    return is_path && strcmp(text, "-") != 0 ? path : text;
}

static int add_setting(struct config *c, struct ew_toml_value value, struct ew_error *error)
{
    if (value.kind == EW_TOML_MALFORMED)
        return ew_fail(error, "%s", value.text);
    if (!*value.table)
        return ew_fail(error, "'%s' is in no table; put it under [%s]", value.key, c->table);
    if (ew_find_name(TABLES, EW_LENGTH(TABLES), "table", value.table, error) < 0)
        return -1;
    if (strcmp(value.table, c->table) != 0)
        return 0;
    ew_strings names = {0};
    EW_EACH (option, c->options)
        EW_PUSH(c->arena, names, option->name);
    int index = ew_find_name(names.at, names.count, "key", value.key, error);
    if (index < 0)
        return -1;
    const struct argp_option *option = &c->options.at[index];
    if (value.kind == EW_TOML_OTHER || (value.kind == EW_TOML_TEXT) != (option->arg != NULL))
        return ew_fail(error, "'%s' takes %s", value.key,
                       option->arg ? "a string, a number or a list of them" : "true or false");
    if (value.kind != EW_TOML_FALSE && !ew_map_has(&c->given, group_of(option->key)))
        EW_PUSH(c->arena, c->settings,
                (struct setting){value.index, (unsigned)c->settings.count, value.line,
                                 option->arg ? ew_format(c->arena, "--%s=%s", option->name,
                                                         resolve(c, option, value.text))
                                             : ew_format(c->arena, "--%s", option->name)});
    return 0;
}

static void take_value(void *context, struct ew_toml_value value)
{
    struct config *c = context;
    struct ew_error reason;
    if (!c->has_failed && add_setting(c, value, &reason) != 0) {
        ew_error_set(c->error, "%s:%u: %s", c->path, value.line, reason.message);
        c->has_failed = true;
    }
}

/* The first elements of all lists come first, so that each format meets its output. */
static int by_index(const void *left, const void *right)
{
    const struct setting *a = left, *b = right;
    return EW_COMPARE(ew_pair_key(a->index, a->order), ew_pair_key(b->index, b->order));
}

int ew_parse_configured(struct ew_arena *arena, const char *table, const struct argp *parser,
                        int argc, char **argv, void *input, ew_strings *operands,
                        struct ew_error *error)
{
    const struct argp whole = {.options = OWN_OPTIONS,
                               .parser = take_own_option,
                               .children = (const struct argp_child[]){{parser, 0, NULL, 0}, {0}}};
    struct config c = {.arena = arena, .table = table, .path = find_file(arena), .error = error};
    if (c.path) {
        ew_list_options(arena, &whole, &c.options);
        note_given(&c, argc, argv);
        EW_REMOVE(option, c.options,
                  option->key == OPTION_NO_CONFIG || option->key == OPTION_SPEAKER);
    }
    struct ew_bytes text;
    if (c.path && !ew_map_has(&c.given, OPTION_NO_CONFIG)) {
        if (ew_file_read(arena, c.path, &text, error) != 0)
            return -1;
        ew_toml_read((const char *)text.data, text.size, take_value, &c);
    }
    if (c.has_failed)
        return -1;
    ew_strings words = {0};
    EW_PUSH(arena, words, argv[0]);
    EW_SORT(c.settings, by_index);
    EW_EACH (setting, c.settings) {
        EW_PUSH(arena, words,
                ew_format(arena, "--speaking-for=%s:%u: %s", c.path, setting->line, argv[0]));
        EW_PUSH(arena, words, setting->word);
    }
    if (c.settings.count > 0)
        EW_PUSH(arena, words, ew_format(arena, "--speaking-for=%s", argv[0]));
    for (int i = 1; i <= argc; i++)
        EW_PUSH(arena, words, argv[i]);
    *operands = ew_parse_arguments(arena, &whole, (int)words.count - 1, (char **)words.at, input);
    return 0;
}
