/* Usage: run_cmark FILE ROUNDS. Parses Markdown, and renders it as HTML and as Markdown again. */
#include "rounds.h"

#include <cmark.h>

static uint64_t consume(char *text)
{
    uint64_t sum = digest(0, text, strlen(text));
    free(text);
    return sum;
}

static uint64_t work(const char *data, size_t size)
{
    static const int options[] = {CMARK_OPT_DEFAULT, CMARK_OPT_SMART, CMARK_OPT_VALIDATE_UTF8};
    uint64_t sum = 0;
    for (size_t i = 0; i < sizeof options / sizeof options[0]; i++) {
        cmark_node *document = cmark_parse_document(data, size, options[i]);
        sum += consume(cmark_render_html(document, options[i]));
        if (options[i] == CMARK_OPT_DEFAULT)
            sum += consume(cmark_render_commonmark(document, options[i], 80));
        cmark_node_free(document);
    }
    return sum;
}

int main(int argc, char **argv)
{
    return run_rounds(argc, argv, work);
}
