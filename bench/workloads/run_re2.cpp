// Usage: run_re2 FILE ROUNDS. Compiles patterns, and finds and captures their matches in the file.
#include "rounds.h"

#include <re2/re2.h>

namespace
{

// Between them they take the DFA, the one-pass matcher, the backtracker and the search for a
// prefix.
const char *const patterns[] = {
    R"((which|would|through|against))",
    R"(((?i)there\w*))",
    R"(\b([A-Z][a-z]+) [A-Z][a-z]+\b)",
    R"((\w+)ing\s+(?:\w+\s+){0,2}the)",
    R"(https?://([^/\s"]+)/[^\s"]*)",
    R"((\d+)[-.,/]\d+)",
    R"((?m)^\s*(\S.*?)[,.;:]\s*$)",
    R"(([a-q][^u-z]{9}x))",
    R"((\pL{12,}))",
};

uint64_t work(const char *data, size_t size)
{
    uint64_t sum = 0;
    for (const char *pattern : patterns) {
        RE2 compiled(pattern);
        require(compiled.ok(), pattern);
        re2::StringPiece rest(data, size), group;
        while (RE2::FindAndConsume(&rest, compiled, &group))
            sum = sum * 31 + rest.size() + group.size();
    }
    return sum;
}

} // namespace

int main(int argc, char **argv)
{
    return run_rounds(argc, argv, work);
}
