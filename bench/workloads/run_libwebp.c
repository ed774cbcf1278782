/* Usage: run_libwebp FILE.ppm ROUNDS. Encodes and decodes the picture, with and without loss. */
#include "rounds.h"

#include <webp/decode.h>
#include <webp/encode.h>

/* Frees `encoded`. */
static uint64_t decode(uint8_t *encoded, size_t size, const uint8_t *original)
{
    int width, height;
    uint8_t *pixels = WebPDecodeRGB(encoded, size, &width, &height);
    require(pixels != NULL, "decoding");
    size_t bytes = (size_t)width * (size_t)height * 3;
    require(!original || memcmp(pixels, original, bytes) == 0, "the round trip");
    uint64_t sum = digest(size, pixels, bytes);
    WebPFree(pixels);
    WebPFree(encoded);
    return sum;
}

static uint64_t work(const char *data, size_t size)
{
    char *rest;
    int width = (int)strtol(data + strlen("P6"), &rest, 10), height = (int)strtol(rest, NULL, 10);
    size_t bytes = (size_t)width * (size_t)height * 3;
    require(bytes > 0 && bytes < size, "reading the picture");
    const uint8_t *pixels = (const uint8_t *)data + size - bytes;
    uint8_t *encoded;
    size = WebPEncodeLosslessRGB(pixels, width, height, width * 3, &encoded);
    uint64_t sum = decode(encoded, size, pixels);
    for (int quality = 35; quality < 100; quality += 10) {
        size = WebPEncodeRGB(pixels, width, height, width * 3, (float)quality, &encoded);
        sum += decode(encoded, size, NULL);
    }
    return sum;
}

int main(int argc, char **argv)
{
    return run_rounds(argc, argv, work);
}
