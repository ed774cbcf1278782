/* Every truncation and every single-bit flip of our files is noticed, and bombs are refused. */
#include "base/os/file.h"
#include "profdata/abi/checksum.h"
#include "profdata/format/frame.h"
#include "profdata/format/merged.h"
#include "profdata/format/notes.h"
#include "tests/unit/graphs.h"

#include <glob.h>

static bool opens(const char *path, struct ew_bytes file)
{
    struct ew_profile profile = {0};
    struct ew_error error;
    struct ew_reader in = ew_read(file);
    struct ew_bytes plain;
    struct ew_notes notes;
    bool sound;
    if (strstr(path, EW_MERGED_SUFFIX))
        sound = ew_merged_add(&profile, &(struct ew_chunk_cache){0}, file, 1, path, &error) == 0;
    else if (strstr(path, EW_NOTES_SUFFIX))
        sound =
            ew_notes_read(&profile, &(struct ew_notes_cache){0}, file, &notes, path, &error) == 0;
    else
        sound = ew_frame_read(&profile.arena, &in, EW_FRAME_DUMP, &plain, path, &error) == 0;
    ew_profile_free(&profile);
    return sound;
}

static void test_every_cut_and_flip_is_noticed(void **state)
{
    glob_t found;
    assert_int_equal(glob(EW_GOLDEN "/[12]/{merged.ewprof,raw/*.ewdump,raw/*.ewnotes}", GLOB_BRACE,
                          NULL, &found),
                     0);
    assert_int_equal(found.gl_pathc, 10);
    for (char **path = found.gl_pathv; *path; path++) {
        struct ew_bytes file;
        struct ew_error error;
        assert_int_equal(ew_file_read(*state, *path, &file, &error), 0);
        assert_true(opens(*path, file));
        uint8_t *bytes = (uint8_t *)file.data;
        for (size_t bit = 0; bit < 8 * file.size; bit++) {
            bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
            assert_false(opens(*path, file));
            bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        }
        for (size_t size = 0; size < file.size; size++)
            assert_false(opens(*path, (struct ew_bytes){bytes, size}));
    }
    globfree(&found);
}

static void test_a_bomb_is_refused_before_it_is_unpacked(void **state)
{
    enum { PLAIN_BYTES = 64 << 20 };
    struct ew_writer bomb = {.arena = *state};
    ew_frame_write(&bomb, EW_FRAME_INDEX,
                   (struct ew_bytes){EW_NEW(*state, uint8_t, PLAIN_BYTES), PLAIN_BYTES});
    /* Its header claims what the tightest packing would give from that many bytes. */
    struct ew_frame_header header =
        ew_frame_header_for(EW_FRAME_INDEX, EW_FRAME_MOST_BYTES / 4, bomb.at + sizeof header,
                            bomb.count - sizeof header);
    memcpy(bomb.at, &header, sizeof header);
    struct ew_arena arena = {0};
    struct ew_reader in = ew_read(ew_written(&bomb));
    struct ew_bytes plain;
    struct ew_error error;
    assert_int_equal(ew_frame_read(&arena, &in, EW_FRAME_INDEX, &plain, "bomb", &error), -1);
    assert_int_equal(arena.total_bytes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {EW_TEST(test_every_cut_and_flip_is_noticed),
                                       EW_TEST(test_a_bomb_is_refused_before_it_is_unpacked)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
