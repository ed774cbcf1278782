#include "coverage/read/twins.h"

#include "base/hash.h"
#include "base/os/file.h"
#include "base/os/path.h"
#include "profdata/abi/layout.h"
#include "profdata/format/notes.h"
#include "profdata/format/object.h"

/* Where a module or a description is found. Programs count only if no object has it. */
struct places {
    ew_strings of_objects, of_programs;
};

struct separator {
    struct ew_origins origins; /* first, since `find` is given a pointer to it */
    struct ew_arena *arena;
    struct ew_locator *locator;
    struct ew_map twins, warned;
    struct ew_map places_of; /* by the checksum of a module, or the hash of a description */
    EW_VECTOR(struct places) places;
    const char *listing; /* the object that is being listed for its places, or NULL */
    struct ew_map listed;
};

static uint64_t key_of(struct ew_source_file file)
{
    return ew_hash(file.name, strlen(file.name), file.content_hash);
}

static bool has_twin(struct ew_locator *locator, struct ew_source_file file)
{
    const char *tail = ew_path_after_parents(file.name);
    return ew_source_index_find(&locator->source_index, tail, 0).has_rivals &&
           ew_source_index_find(&locator->source_index, tail, file.content_hash).has_rivals;
}

static bool lie_apart(ew_strings objects)
{
    for (size_t i = 1; i < objects.count; i++) {
        size_t length = (size_t)(ew_path_base(objects.at[0]) - objects.at[0]);
        if (ew_path_base(objects.at[i]) != objects.at[i] + length ||
            memcmp(objects.at[0], objects.at[i], length) != 0)
            return true;
    }
    return false;
}

static void find_twins(struct separator *s, const struct ew_profile *profile)
{
    struct ew_arena scratch = {0};
    struct ew_map seen = {0}, names = {0};
    ew_source_files suspects = {0};
    EW_EACH (record, profile->records) {
        ew_source_files files = ew_function_files(&scratch, record->description);
        EW_EACH (file, files) {
            if (file->name[0] == '/' || file->content_hash == 0 ||
                !ew_map_mark(s->arena, &seen, key_of(*file)))
                continue;
            EW_PUSH(s->arena, suspects, *file);
            ew_map_mark(s->arena, &names, ew_string_key(ew_path_base(file->name)));
        }
        ew_arena_clear(&scratch);
    }
    ew_source_index_prepare(&s->locator->source_index, &names);
    EW_EACH (file, suspects)
        if (has_twin(s->locator, *file))
            ew_map_mark(s->arena, &s->twins, key_of(*file));
    ew_arena_free(&scratch);
}

static bool is_program(const char *path)
{
    return !ew_ends_with(path, ".o");
}

static void add_place(struct separator *s, uint64_t key)
{
    const char *directory = ew_path_directory(s->arena, s->listing);
    bool is_object = !is_program(s->listing);
    if (!ew_map_mark(s->arena, &s->listed, ew_hash(directory, strlen(directory), key + is_object)))
        return;
    uint32_t *index = ew_map_slot(s->arena, &s->places_of, key);
    if (*index >= s->places.count) {
        *index = (uint32_t)s->places.count;
        EW_PUSH(s->arena, s->places, (struct places){0});
    }
    struct places *places = &s->places.at[*index];
    EW_PUSH(s->arena, *(is_object ? &places->of_objects : &places->of_programs), directory);
}

/* How many directories two paths start with alike, counting only what is whole in both. */
static size_t nearness(const char *a, const char *b)
{
    size_t same = 0;
    for (; *a && *a == *b; a++, b++)
        same += *a == '/';
    return 2 * (same + ((!*a || *a == '/') && (!*b || *b == '/'))) + (*a == *b);
}

static const char *choose(struct separator *s, ew_strings directories, struct ew_source_file twin)
{
    const char *link = s->origins.module ? s->origins.link_directory : NULL, *best = NULL;
    bool is_unsure = false;
    EW_EACH (directory, directories) {
        int order = !best  ? 1
                    : link ? EW_COMPARE(nearness(*directory, link), nearness(best, link))
                           : 0;
        is_unsure =
            order > 0
                ? false
                : is_unsure ||
                      (order == 0 &&
                       strcmp(
                           ew_locate(s->locator, best, twin.name, twin.content_hash).path,
                           ew_locate(s->locator, *directory, twin.name, twin.content_hash).path) !=
                           0);
        best = order > 0 ? *directory : best;
    }
    if (is_unsure && ew_map_mark(s->arena, &s->warned, key_of(twin)))
        ew_warn("%s: several files have this name and text, and some counts could be of either; "
                "compile them under names that differ, such as their full paths",
                twin.name);
    return best;
}

static const char *find_origin(const struct ew_origins *origins, struct ew_bytes description)
{
    struct separator *s = (struct separator *)origins;
    uint64_t own_key = ew_hash(description.data, description.size, 0);
    ew_source_files files = ew_function_files(s->arena, description);
    EW_EACH (file, files) {
        if (!ew_map_has(&s->twins, key_of(*file)))
            continue;
        if (s->listing) {
            add_place(s, origins->module);
            add_place(s, own_key);
            break;
        }
        uint32_t index = ew_map_get(&s->places_of, origins->module);
        index = index != EW_NONE ? index : ew_map_get(&s->places_of, own_key);
        if (index >= s->places.count)
            return origins->module ? origins->link_directory : NULL;
        const struct places *places = &s->places.at[index];
        return choose(s, places->of_objects.count ? places->of_objects : places->of_programs,
                      *file);
    }
    return NULL;
}

int ew_list_object(struct ew_profile *profile, const char *object, ew_ids *records,
                   struct ew_error *error)
{
    if (profile->origins)
        profile->origins->link_directory = ew_path_directory(&profile->arena, object);
    return ew_notes_list_functions(profile,
                                   ew_object_section(&profile->arena, object, EW_NOTES_SECTION),
                                   records, object, error);
}

static uint64_t directory_key(struct separator *s, const char *path)
{
    return ew_string_key(ew_path_directory(s->arena, path));
}

static uint64_t notes_key(struct separator *s, const char *program)
{
    return ew_content_hash(ew_object_section(s->arena, program, EW_NOTES_SECTION));
}

/* Equal programs count in one pool if they share a profile directory, and its notes name only the
 * first link. `linked` has the link directories of all inputs, and `shared` those of the inputs
 * that lie elsewhere. */
static void warn_of_equal_programs(struct separator *s, ew_strings objects,
                                   const struct ew_map *linked, const struct ew_map *shared)
{
    struct ew_map counted = {0}; /* from the hash of its notes to a program */
    for (uint32_t i = 0; i < objects.count; i++)
        if (is_program(objects.at[i]) && ew_map_has(shared, directory_key(s, objects.at[i])))
            *ew_map_slot(s->arena, &counted, notes_key(s, objects.at[i])) = i;
    for (size_t i = 0; counted.count > 0 && i < objects.count; i++) {
        if (!is_program(objects.at[i]) || ew_map_has(linked, directory_key(s, objects.at[i])))
            continue;
        uint32_t equal = ew_map_get(&counted, notes_key(s, objects.at[i]));
        if (equal != EW_NONE)
            ew_warn("%s: %s is built from files with the same names and text, and has the "
                    "counts of both if they ran with one profile directory; give each its own",
                    objects.at[i], objects.at[equal]);
    }
}

int ew_separate_twins(struct ew_locator *locator, const struct ew_inputs *inputs,
                      ew_strings objects, struct ew_profile *profile, struct ew_error *error)
{
    struct separator *s = EW_NEW(&locator->arena, struct separator, 1);
    *s = (struct separator){
        .origins.find = find_origin, .arena = &locator->arena, .locator = locator};
    if (lie_apart(objects))
        find_twins(s, profile);
    if (s->twins.count == 0)
        return 0;
    int status = 0;
    profile->origins = &s->origins;
    for (size_t i = 0; status == 0 && i < objects.count; i++)
        status = ew_list_object(profile, s->listing = objects.at[i], &(ew_ids){0}, error);
    s->listing = NULL;

    /* The old arena stays, since the locator's hints lie in it. Each input is loaded alone, because
     * a loader takes equal binaries for one. */
    *profile = (struct ew_profile){.origins = &s->origins};
    struct ew_map linked = {0}, shared = {0};
    for (size_t i = 0; status == 0 && i < inputs->list.count; i++) {
        struct ew_loader loader = {.profile = profile};
        s->origins.module = 0;
        s->origins.link_directory = NULL;
        status = ew_loader_add(&loader, &inputs->list.at[i], error);
        ew_loader_finish(&loader);
        const char *link = s->origins.link_directory;
        if (!link)
            continue;
        ew_map_mark(s->arena, &linked, ew_string_key(link));
        if (!ew_path_within(link, ew_path_real(s->arena, inputs->list.at[i].path)))
            ew_map_mark(s->arena, &shared, ew_string_key(link));
    }
    warn_of_equal_programs(s, objects, &linked, &shared);
    for (size_t i = 0; status == 0 && i < objects.count; i++)
        status = ew_list_object(profile, objects.at[i], &(ew_ids){0}, error);
    return status;
}
