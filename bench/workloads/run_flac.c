/* Usage: run_flac SEED SECONDS. Encodes plucked strings at three levels. The encoder decodes each
 * frame again and compares it. */
#include "rounds.h"

#include <FLAC/stream_encoder.h>

enum { RATE = 44100, NOTE = RATE / 4, STRINGS = 3, LONGEST_PERIOD = 512 };

static uint32_t draw(uint64_t *state)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return (uint32_t)(*state >> 33);
}

/* A chord by Karplus and Strong's method: a burst of noise, averaged with its own echo. */
static void pluck(uint64_t *state, FLAC__int32 stereo[NOTE][2])
{
    for (int string = 0; string < STRINGS; string++) {
        int period = 60 + (int)(draw(state) % (LONGEST_PERIOD - 60)), echo[LONGEST_PERIOD] = {0};
        for (int i = 0; i < period; i++)
            echo[i] = (int)(draw(state) % 8000) - 4000;
        for (int i = 0, at = 0; i < NOTE; i++) {
            int next = at + 1 == period ? 0 : at + 1;
            echo[at] = (echo[at] + echo[next]) / 2;
            stereo[i][0] += echo[at] * (string + 1) / 2;
            stereo[i][1] += echo[at] * (STRINGS - string) / 2;
            at = next;
        }
    }
}

static FLAC__StreamEncoderWriteStatus on_output(const FLAC__StreamEncoder *encoder,
                                                const FLAC__byte *data, size_t size,
                                                uint32_t samples, uint32_t frame, void *state)
{
    (void)encoder;
    uint64_t *sum = state;
    *sum = digest(*sum + samples + frame, data, size);
    return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
}

static uint64_t encode(const FLAC__int32 *stereo, uint32_t samples, uint32_t level)
{
    uint64_t sum = 0;
    FLAC__StreamEncoder *encoder = FLAC__stream_encoder_new();
    FLAC__stream_encoder_set_compression_level(encoder, level);
    FLAC__stream_encoder_set_verify(encoder, true);
    require(FLAC__stream_encoder_init_stream(encoder, on_output, NULL, NULL, NULL, &sum) ==
                    FLAC__STREAM_ENCODER_INIT_STATUS_OK &&
                FLAC__stream_encoder_process_interleaved(encoder, stereo, samples) &&
                FLAC__stream_encoder_finish(encoder),
            "encoding");
    FLAC__stream_encoder_delete(encoder);
    return sum;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    uint64_t state = strtoul(argv[1], NULL, 10);
    uint32_t notes = (uint32_t)strtoul(argv[2], NULL, 10) * (RATE / NOTE);
    FLAC__int32(*sound)[NOTE][2] = calloc(notes, sizeof *sound);
    require(sound != NULL, "allocating");
    for (uint32_t note = 0; note < notes; note++)
        pluck(&state, sound[note]);
    for (uint32_t level = 2; level <= 8; level += 3)
        printf("%" PRIx64 "\n", encode(sound[0][0], notes * NOTE, level));
    free(sound);
    return 0;
}
