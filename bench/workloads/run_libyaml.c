/* Usage: run_libyaml FILE ROUNDS. Parses YAML, and emits each event again. */
#include "rounds.h"

#include <yaml.h>

static int on_output(void *state, unsigned char *text, size_t size)
{
    uint64_t *sum = state;
    *sum = digest(*sum, text, size);
    return 1;
}

static uint64_t work(const char *data, size_t size)
{
    uint64_t sum = 0;
    yaml_parser_t parser;
    yaml_emitter_t emitter;
    require(yaml_parser_initialize(&parser) && yaml_emitter_initialize(&emitter), "starting");
    yaml_parser_set_input_string(&parser, (const unsigned char *)data, size);
    yaml_emitter_set_output(&emitter, on_output, &sum);
    for (bool ended = false; !ended;) {
        yaml_event_t event;
        require(yaml_parser_parse(&parser, &event), "parsing");
        ended = event.type == YAML_STREAM_END_EVENT;
        require(yaml_emitter_emit(&emitter, &event), "emitting");
    }
    yaml_emitter_delete(&emitter);
    yaml_parser_delete(&parser);
    return sum;
}

int main(int argc, char **argv)
{
    return run_rounds(argc, argv, work);
}
