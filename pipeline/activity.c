#include "pipeline/activity.h"

#include "base/os/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *commands_beside(struct ew_arena *arena, const char *progress)
{
    return ew_format(arena, "%s-commands", progress);
}

static void append(const char *path, struct ew_bytes bytes)
{
    int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0)
        return;
    if (write(fd, bytes.data, bytes.size) != (ssize_t)bytes.size)
        ew_warn("%s: cannot write; is the disk full?", path);
    close(fd);
}

static void put_strings(struct ew_writer *out, ew_strings strings)
{
    ew_put_number(out, strings.count);
    EW_EACH (string, strings)
        ew_put_string(out, *string);
}

static ew_strings get_strings(struct ew_arena *arena, struct ew_reader *in)
{
    ew_strings strings = {0};
    for (uint32_t left = ew_get_count(in); left > 0 && !in->failed; left--)
        EW_PUSH(arena, strings, ew_get_string(in));
    return strings;
}

void ew_activity_report(struct ew_arena *arena, const struct ew_activity *activity)
{
    const char *progress = getenv(EW_PROGRESS_VARIABLE);
    if (!progress)
        return;
    struct ew_writer out = {.arena = arena};
    ew_put_number(&out, activity->facts);
    ew_put_string(&out, activity->directory);
    ew_put_string(&out, activity->output);
    put_strings(&out, activity->inputs);
    put_strings(&out, activity->words);
    append(commands_beside(arena, progress), ew_written(&out));
    append(progress, (struct ew_bytes){(const uint8_t *)".", 1});
}

void ew_activities_forget(struct ew_arena *arena, const char *progress)
{
    unlink(progress);
    unlink(commands_beside(arena, progress));
}

size_t ew_activities_count(const char *progress)
{
    struct stat status;
    return stat(progress, &status) == 0 ? (size_t)status.st_size : 0;
}

ew_activities ew_activities_read(struct ew_arena *arena, const char *progress)
{
    ew_activities activities = {0};
    struct ew_reader in = ew_read(ew_file_read_if_regular(arena, commands_beside(arena, progress)));
    while (ew_left(&in) > 0 && !in.failed) {
        struct ew_activity activity = {.facts = ew_get_below(&in, EW_NONE)};
        activity.directory = ew_get_string(&in);
        activity.output = ew_get_string(&in);
        activity.inputs = get_strings(arena, &in);
        activity.words = get_strings(arena, &in);
        if (!in.failed)
            EW_PUSH(arena, activities, activity);
    }
    return activities;
}
