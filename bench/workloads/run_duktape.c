/* Usage: run_duktape SCRIPT SEED ROUNDS. Prints the script's last value. */
#include "read_file.h"

#include <duktape.h>

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    size_t size;
    char *script = read_file(argv[1], &size);
    duk_context *context = duk_create_heap_default();
    duk_push_number(context, strtod(argv[2], NULL));
    duk_put_global_string(context, "SEED");
    duk_push_number(context, strtod(argv[3], NULL));
    duk_put_global_string(context, "ROUNDS");
    int failed = duk_peval_lstring(context, script, size);
    puts(duk_safe_to_string(context, -1));
    duk_destroy_heap(context);
    free(script);
    return failed;
}
