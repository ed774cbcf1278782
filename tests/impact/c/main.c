#include "shapes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int plain(int n);

static int run(const char *name, int n)
{
#define CALL(function, argument) if (strcmp(name, #function) == 0) return function(argument)
    CALL(classify, n);
    CALL(choose, n);
    CALL(limited, n);
    CALL(size_of, NULL);
    CALL(coloured, n);
    CALL(counted, n);
    CALL(jump, n);
    CALL(featured, n);
    CALL(listed, n);
    CALL(doubled, n);
    CALL(plain, n);
    CALL(where, );
    return fgetc(fopen("data.txt", "r"));
}

int main(int argc, char **argv)
{
    printf("%d\n", run(argv[1], atoi(argv[argc - 1])));
}
