/* What the driver tells the plugin, as `-edgewise=NAME=VALUE` options. */
#ifndef EW_BASE_SETTINGS_H
#define EW_BASE_SETTINGS_H

#include "base/arena.h"
#include "base/error.h"

enum ew_mode { EW_MODE_NONE, EW_MODE_TRAIN, EW_MODE_COVER, EW_MODE_USE, EW_MODE_COUNT };

/* The optimizer's steps, each of which can be turned off. */
enum ew_step {
    EW_STEP_ANNOTATION,
    EW_STEP_VALUES,
    EW_STEP_CONTEXT,
    EW_STEP_PREDICTABILITY,
    EW_STEP_ROTATION,
    EW_STEP_PEELING,
    EW_STEP_CLONING,
    EW_STEP_PLACEMENT,
    EW_STEP_LOOP_BOTTOMS,
    EW_STEP_SPLITTING,
    EW_STEP_JOURNAL,
    EW_STEP_COUNT
};

/* Link-time optimization runs the late passes in the linker. */
enum ew_stage { EW_WHOLE_COMPILE, EW_BEFORE_LINK, EW_AT_LINK, EW_STAGE_COUNT };

struct ew_settings {
    enum ew_mode mode;
    enum ew_stage stage;
    const char *profile;   /* to read; may be NULL */
    const char *directory; /* for the runtime to write in; may be NULL */
    bool strips_lines;     /* the line tables are there only for us to read */
    bool fibers;           /* any call may come back on another thread */
    bool disabled[EW_STEP_COUNT];
};

/* Applies one NAME=VALUE, and keeps pointing into it. */
int ew_settings_parse(struct ew_settings *settings, const char *option, struct ew_error *error);

/* The options that give these settings. */
ew_strings ew_settings_format(struct ew_arena *arena, const struct ew_settings *settings);

/* Fails, listing the steps, if none has this name. */
int ew_step_find(const char *name, enum ew_step *step, struct ew_error *error);

#endif
