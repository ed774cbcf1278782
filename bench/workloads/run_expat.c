/* Usage: run_expat FILE ROUNDS. Parses XML as a stream. */
#include "rounds.h"

#include <expat.h>

static void on_text(void *state, const char *text, int size)
{
    uint64_t *sum = state;
    *sum = *sum * 31 + (uint64_t)size + (unsigned char)text[0];
}

static void on_end(void *state, const char *name)
{
    on_text(state, name, 0);
}

static void on_start(void *state, const char *name, const char **attributes)
{
    on_text(state, name, 1);
    for (; *attributes; attributes++)
        on_text(state, *attributes, 2);
}

static uint64_t work(const char *data, size_t size)
{
    const size_t chunk = 1 << 16;
    uint64_t sum = 0;
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetHashSalt(parser, 1); /* the same collisions in every run */
    XML_SetUserData(parser, &sum);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    for (size_t at = 0; at < size; at += chunk) {
        bool last = size - at <= chunk;
        require(XML_Parse(parser, data + at, (int)(last ? size - at : chunk), last) ==
                    XML_STATUS_OK,
                "parsing");
    }
    XML_ParserFree(parser);
    return sum;
}

int main(int argc, char **argv)
{
    return run_rounds(argc, argv, work);
}
