#include "coverage/site/site.h"

#include "base/os/file.h"
#include "base/os/parallel.h"
#include "base/os/path.h"
#include "coverage/site/assets.h"
#include "coverage/site/pages.h"

#include <ctype.h>
#include <inttypes.h>
#include <unistd.h>

enum { MOST_NAME_BYTES = 60, HASH_DIGITS = 16 };

static ew_page_writer *const views[EW_VIEW_COUNT] = {[EW_FILES_VIEW] = ew_site_files,
                                                     [EW_CHANGES_VIEW] = ew_site_changes,
                                                     [EW_FUNCTIONS_VIEW] = ew_site_functions,
                                                     [EW_HOT_VIEW] = ew_site_hot_lines};

/* Safe in a URL and on any file system, whatever the source is called. */
static const char *page_name(struct ew_arena *arena, const struct ew_covered_file *file)
{
    char *name = ew_format(arena, "%.*s.%0*" PRIx64 ".html", MOST_NAME_BYTES,
                           ew_path_base(file->name), HASH_DIGITS, ew_string_key(file->name));
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && (*at != '.' || at == name) && *at != '-')
            *at = '_';
    return name;
}

static bool is_page_name(const char *name, const void *unused)
{
    (void)unused;
    size_t length = strlen(name), tail = HASH_DIGITS + strlen(".html");
    return length > tail && ew_ends_with(name, ".html") && name[length - tail - 1] == '.' &&
           strspn(name + length - tail, "0123456789abcdef") == HASH_DIGITS;
}

static int write_page(void *context, struct ew_task task)
{
    const struct ew_html_site *site = context;
    struct ew_writer out = {.arena = task.scratch};
    ew_site_source(&out, site, task.index);
    return ew_file_write(
        ew_format(task.scratch, "%s/files/%s", site->directory, site->pages[task.index]),
        ew_written(&out), task.error);
}

static int write_view(void *context, struct ew_task task)
{
    const struct ew_html_site *site = context;
    const char *path = ew_format(task.scratch, "%s/%s", site->directory, ew_views[task.index].page);
    if (!ew_site_has_view(site, (enum ew_view)task.index)) {
        unlink(path);
        return 0;
    }
    struct ew_writer out = {.arena = task.scratch};
    views[task.index](&out, site);
    return ew_file_write(path, ew_written(&out), task.error);
}

/* A page left by an earlier report would go on showing its old counts. */
static int remove_old_pages(struct ew_arena *arena, const struct ew_html_site *site,
                            const char *folder, struct ew_error *error)
{
    ew_strings pages = {0};
    struct ew_map current = {0};
    for (size_t f = 0; f < site->report->coverage.files.count; f++)
        ew_map_mark(arena, &current, ew_string_key(site->pages[f]));
    int status = ew_path_walk(arena, folder, is_page_name, NULL, &pages, error);
    EW_EACH (page, pages)
        if (!ew_map_has(&current, ew_string_key(ew_path_base(*page))))
            unlink(*page);
    return status;
}

int ew_write_site(const struct ew_report *report, const char *directory, struct ew_error *error)
{
    struct ew_arena arena = {0};
    size_t count = report->coverage.files.count;
    struct ew_html_site site = {.report = report,
                                .directory = directory,
                                .pages = EW_NEW(&arena, const char *, count),
                                .assets_version = ew_site_assets_version()};
    for (size_t f = 0; f < count; f++)
        site.pages[f] = page_name(&arena, report->coverage.files.at[f]);
    const char *folder = ew_format(&arena, "%s/files", directory);
    bool failed = ew_make_directories(&arena, folder, error) != 0 ||
                  ew_site_write_assets(&arena, directory, error) != 0 ||
                  ew_parallel("writing pages", count, write_page, &site, error) != 0 ||
                  ew_parallel("writing lists", EW_VIEW_COUNT, write_view, &site, error) != 0 ||
                  remove_old_pages(&arena, &site, folder, error) != 0;
    ew_arena_free(&arena);
    return failed ? -1 : 0;
}
