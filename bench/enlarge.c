/* enlarge PROFILE COPIES OUTPUT: adds to a profile that many copies of its functions, each under
 * new names, as if it were of a far larger program. */
#include "base/text/text.h"
#include "profdata/io/save.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    static struct ew_profile profile;
    struct ew_error error = {"usage: enlarge PROFILE COPIES OUTPUT"};
    if (argc == 4 && ew_profile_load(&profile, argv[1], &error) == 0) {
        struct ew_writer description = {.arena = &profile.arena};
        size_t originals = profile.records.count, copies = strtoull(argv[2], NULL, 10);
        for (size_t i = 0; i < originals * copies; i++) {
            struct ew_record original = profile.records.at[i % originals];
            description.count = 0;
            ew_text_format(&description, "%c%zu", original.key.name[0], i / originals);
            ew_put_raw(&description, original.description.data, original.description.size);
            const struct ew_record *copy = ew_profile_intern(&profile, ew_written(&description));
            ew_add_counts(copy->counts, original.counts, original.key.probe_count);
        }
        if (ew_profile_save(&profile, argv[3], &error) == 0)
            return EXIT_SUCCESS;
    }
    fprintf(stderr, "enlarge: %s\n", error.message);
    return EXIT_FAILURE;
}
