/* This one is compiled without coverage. */
#include "plain.h"

int plain(int n)
{
    return stepped(n) - 1;
}
