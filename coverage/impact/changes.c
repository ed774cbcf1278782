#include "coverage/impact/changes.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/os/process.h"
#include "coverage/read/git.h"
#include "coverage/report/select.h"
#include "coverage/sources/locate.h"
#include "profdata/format/object.h"
#include "profdata/io/discovery.h"

#include <inttypes.h>

/* How far back a file's history is searched for the version that the tests ran. */
#define MOST_COMMITS "100"

struct finder {
    struct ew_arena *arena;
    const struct ew_test_index *index;
    const struct ew_change_request *request;
    struct ew_changes *changes;
    const char *top, *base;
    struct ew_locator locator;
    struct ew_map tracked;
    bool has_failed;
};

/* The list ends in NULL. */
static struct ew_bytes run_git(struct finder *f, const char *const *words)
{
    ew_strings git = {0};
    struct ew_bytes output = {0};
    EW_PUSH_STRINGS(f->arena, git, "git", "-C", f->top, "--literal-pathspecs");
    do
        EW_PUSH(f->arena, git, *words);
    while (*words++);
    f->has_failed |= !ew_process_output(f->arena, git.at, &output);
    return (struct ew_bytes){(const uint8_t *)ew_copy(f->arena, output.data, output.size),
                             output.size};
}
#define GIT(f, ...) run_git((f), (const char *const[]){__VA_ARGS__, NULL})

static ew_strings split(struct ew_arena *arena, struct ew_bytes output, const char *ends)
{
    ew_strings parts = {0};
    for (size_t at = 0, size; at < output.size; at += size + 1)
        if ((size = strcspn((const char *)output.data + at, ends)) > 0)
            EW_PUSH(arena, parts, ew_copy(arena, output.data + at, size));
    return parts;
}

static const char *path_of(const struct finder *f, const char *name)
{
    return ew_path_join(f->arena, f->top, name);
}

static bool is_ignored(const struct finder *f, const char *name)
{
    return f->request->ignored.count > 0 && !ew_is_selected(f->arena, path_of(f, name), f->top,
                                                            (ew_strings){0}, f->request->ignored);
}

/* A pattern cannot take out a file that the records have code from. */
static struct ew_text_version *add_version(struct finder *f, const char *name,
                                           struct ew_bytes content)
{
    struct ew_text_version *text = ew_project_add(&f->changes->project, name, content);
    text->is_recorded = ew_source_with(f->index, text->hash) != EW_NONE;
    text->is_ignored = !text->is_recorded && is_ignored(f, name);
    return text;
}

/* NULL if the file is gone. */
static struct ew_text_version *add_present(struct finder *f, const char *name)
{
    struct ew_bytes content = ew_file_read_if_regular(f->arena, path_of(f, name));
    return content.data ? add_version(f, name, content) : NULL;
}

/* As a checkout would write it, with its line ends. */
static struct ew_bytes content_at(struct finder *f, const char *commit, const char *name)
{
    return GIT(f, "cat-file", "--filters", ew_format(f->arena, "%s:%s", commit, name));
}

static void add_reason(struct finder *f, const char *name, const char *reason)
{
    EW_PUSH(f->arena, f->changes->list, (struct ew_change){.name = name, .reason = reason});
}

static void add_pair(struct finder *f, struct ew_text_version *a, struct ew_text_version *b)
{
    if (a != b && (!a->is_ignored || ew_file_is_recorded(a)))
        EW_PUSH(f->arena, f->changes->list,
                (struct ew_change){.name = a->name, .versions = {a, b}});
}

/* `status` is the letter of git's for what happened since `commit`. */
static void add_change(struct finder *f, const char *commit, char status, const char *name,
                       const char *when)
{
    bool is_text = ew_text_kind_of(name) <= EW_TEXT_HEADER;
    struct ew_text_version *now = is_text && status == 'M' ? add_present(f, name) : NULL;
    struct ew_text_version *before =
        is_text && status != 'A' ? add_version(f, name, content_at(f, commit, name)) : NULL;
    if (now && before)
        add_pair(f, before, now);
    else if (strcmp(ew_path_base(name), "edgewise.toml") != 0 &&
             (!is_ignored(f, name) || (before && before->is_recorded)))
        add_reason(f, name,
                   ew_format(f->arena, "%s%s%s",
                             status == 'A'   ? "was added"
                             : status == 'D' ? "was deleted"
                                             : "changed",
                             when,
                             is_text
                                 ? ""
                                 : ", and any test may depend on it; if none does, use --ignore"));
}

/* Each status is followed by its name. */
static ew_strings list_differences(struct finder *f, const char *commit, const char *later)
{
    return split(f->arena,
                 GIT(f, "diff", "--name-status", "-z", "--no-renames", "--no-relative",
                     "--ignore-submodules=none", commit, later ? later : "--"),
                 "");
}

/* ---- Files that git does not track */

static bool holds_build(const struct finder *f, const char *directory)
{
    static const char *const marks[] = {"CMakeCache.txt", "build.ninja", "config.status",
                                        EW_DEFAULT_DIRECTORY};
    bool holds = false;
    for (size_t i = 0; i < EW_LENGTH(marks); i++)
        holds |= ew_modified_ns(ew_path_join(f->arena, directory, marks[i])) != 0;
    EW_EACH (binary, f->index->store.binaries)
        holds |= ew_path_within(directory, binary->output) ||
                 ew_path_within(directory, binary->path) ||
                 ew_path_within(directory, ew_path_real(f->arena, binary->path));
    return holds;
}

static bool is_build_product(const struct finder *f, const char *name)
{
    const char *path = path_of(f, name);
    enum ew_file_kind kind = ew_kind_of_name(path);
    bool is_named = false;
    EW_EACH (profile, f->request->profiles)
        is_named |= !ew_is_directory(path) && strcmp(ew_path_real(f->arena, *profile), path) == 0;
    return is_named ||
           (ew_is_directory(path)    ? holds_build(f, path)
            : kind == EW_OBJECT_FILE ? ew_object_section(f->arena, path, EW_NOTES_SECTION).size > 0
                                     : kind != EW_UNKNOWN_FILE);
}

static void add_untracked(struct finder *f)
{
    ew_strings names = split(f->arena,
                             GIT(f, "ls-files", "-z", "--others", "--exclude-standard",
                                 "--directory", "--no-empty-directory"),
                             "");
    EW_EACH (name, names)
        if (!is_build_product(f, *name) && !is_ignored(f, *name) &&
            strcmp(ew_path_base(*name), "edgewise.toml") != 0)
            add_reason(f, *name,
                       "is new and untracked, and any test may depend on it; if none does, "
                       "list it in .gitignore or use --ignore");
}

/* ---- Records that were made on other sources */

static bool find_in_history(struct finder *f, const char *name, uint64_t hash)
{
    ew_strings commits =
        split(f->arena,
              GIT(f, "log", "--format=%H", "--no-show-signature", "--no-renames",
                  "--diff-filter=AM", "-n", MOST_COMMITS, "HEAD", f->request->revision, "--", name),
              "\n");
    EW_EACH (commit, commits) {
        struct ew_bytes content = content_at(f, *commit, name);
        if (ew_content_hash(content) != hash)
            continue;
        struct ew_text_version *recorded = add_version(f, name, content);
        for (struct ew_text_version *other = recorded->next; other != recorded; other = other->next)
            add_pair(f, recorded, other);
        ew_warn("%s: some tests ran it as it was in %.10s, so the changes since then count too",
                name, *commit);
        return true;
    }
    return false;
}

/* Of the project's files with this base name, those that agree with most of the rest. */
static ew_strings namesakes(const struct finder *f, const char *recorded)
{
    ew_strings found = {0};
    unsigned best = 1;
    EW_EACH (text, f->changes->project.texts) {
        unsigned shared = ew_path_shared_tail((*text)->name, recorded);
        if (shared < best || !ew_map_has(&f->tracked, ew_string_key((*text)->name)))
            continue;
        found.count = shared > best ? 0 : found.count;
        best = shared;
        EW_PUSH(f->arena, found, (*text)->name);
    }
    return found;
}

static void find_source(struct finder *f, struct ew_source_file file)
{
    struct ew_located located = ew_locate(&f->locator, NULL, file.name, file.content_hash);
    const char *within = ew_path_within(f->top, located.path),
               *name = within ? within : located.path;
    if (located.state == EW_SOURCE_FOREIGN ||
        (located.state == EW_SOURCE_FOUND && add_present(f, name)))
        return;
    ew_strings candidates = namesakes(f, file.name);
    EW_EACH (candidate, candidates)
        if (find_in_history(f, *candidate, file.content_hash))
            return;
    EW_PUSH(f->arena, f->changes->lost,
            (struct ew_lost_source){
                candidates.count > 0 ? candidates.at[0] : name, file.content_hash,
                located.state == EW_SOURCE_EDITED || candidates.count > 0, candidates.count > 0});
}

static void find_sources(struct finder *f)
{
    struct ew_map known = {0};
    EW_EACH (text, f->changes->project.texts)
        ew_map_mark(f->arena, &known, (*text)->hash);
    EW_EACH (source, f->index->sources)
        if (source->file.content_hash != 0 &&
            ew_map_mark(f->arena, &known, source->file.content_hash))
            find_source(f, source->file);
}

/* The records have no hash of a file without code, such as a header of macros. So one that was
 * committed after the oldest record, and written after it too, is taken to have changed since. */
static void add_later_commits(struct finder *f)
{
    uint64_t oldest_ns = UINT64_MAX;
    for (size_t e = 0; e < f->index->store.entries.count; e++)
        if (f->index->roster.owners[e].outer.is_latest ||
            f->index->roster.owners[e].inner.is_latest)
            oldest_ns = EW_MIN(oldest_ns, f->index->store.entries.at[e].entry->tag.label.began_ns);
    ew_strings commits =
        split(f->arena,
              GIT(f, "rev-list", "--first-parent", "--boundary",
                  ew_format(f->arena, "--max-age=%" PRIu64, oldest_ns / 1000000000), f->base),
              "\n-");
    const char *then = commits.count > 0 ? commits.at[commits.count - 1] : f->base;
    ew_strings words =
        strcmp(then, f->base) != 0 ? list_differences(f, then, f->base) : (ew_strings){0};
    for (size_t i = 0; i + 1 < words.count; i += 2) {
        const char *name = words.at[i + 1];
        uint32_t known = ew_map_get(&f->changes->project.by_name, ew_string_key(name));
        uint64_t written_ns = ew_modified_ns(path_of(f, name));
        if (written_ns == 0)
            written_ns = ew_modified_ns(ew_path_directory(f->arena, path_of(f, name)));
        if ((written_ns == 0 || written_ns > oldest_ns) &&
            (known == EW_NONE || !ew_file_is_recorded(f->changes->project.texts.at[known])))
            add_change(f, then, words.at[i][0], name, " after some tests ran");
    }
}

/* ---- The repository */

static int find_base(struct finder *f, struct ew_error *error)
{
    const char *revision = f->request->revision, *here = ew_path_real(f->arena, ".");
    ew_strings nearby = {0};
    pthread_mutex_init(&f->locator.lock, NULL);
    EW_EACH (binary, f->index->store.binaries) {
        ew_locator_hint(&f->locator, binary->link_directory);
        EW_PUSH(f->arena, nearby, ew_path_join(f->arena, binary->link_directory, "file"));
    }
    EW_PUSH(f->arena, nearby, ew_path_join(f->arena, here, "file"));
    ew_locator_hint(&f->locator, here);
    f->top = ew_git_repository(f->arena, nearby);
    for (size_t s = 0; !f->top && s < f->index->sources.count; s++) {
        struct ew_source_file file = f->index->sources.at[s].file;
        nearby.at[0] = ew_locate(&f->locator, NULL, file.name, file.content_hash).path;
        f->top = ew_git_repository(f->arena, nearby);
    }
    if (!f->top)
        return ew_fail(error, "--diff needs the sources' git repository; run this within it");
    if (ew_git_is_range(revision) || !ew_git_knows(f->arena, f->top, revision))
        return ew_fail(
            error,
            "%s: no such revision in %s; name one commit or branch, such as origin/main, "
            "to compare the working tree with",
            revision, f->top);
    ew_strings bases =
        split(f->arena, GIT(f, "merge-base", "--end-of-options", revision, "HEAD"), "\n");
    if (bases.count == 0)
        return ew_fail(
            error,
            "%s: has no ancestor in common with HEAD; in a shallow clone, fetch more history",
            revision);
    f->base = bases.at[0];
    return 0;
}

int ew_changes_find(struct ew_arena *arena, const struct ew_test_index *index,
                    const struct ew_change_request *request, struct ew_changes *changes,
                    struct ew_error *error)
{
    struct finder f = {.arena = arena, .index = index, .request = request, .changes = changes};
    *changes = (struct ew_changes){.project.arena = arena};
    if (find_base(&f, error) != 0)
        return -1;
    ew_strings names = split(arena, GIT(&f, "ls-files", "-z", "--recurse-submodules"), "");
    EW_EACH (name, names)
        if (ew_text_kind_of(*name) != EW_TEXT_NONE &&
            ew_map_mark(arena, &f.tracked, ew_string_key(*name)))
            add_present(&f, *name);
    ew_strings words = list_differences(&f, f.base, NULL);
    for (size_t i = 0; i + 1 < words.count; i += 2)
        add_change(&f, f.base, words.at[i][0], words.at[i + 1], "");
    add_untracked(&f);
    find_sources(&f);
    add_later_commits(&f);
    ew_project_scan(&changes->project);
    return f.has_failed
               ? ew_fail(error, "%s: git failed to tell what changed; see its message above", f.top)
               : 0;
}
