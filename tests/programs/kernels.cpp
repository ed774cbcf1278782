// Loops that the compiler vectorizes, written as people write them.
#include <algorithm>
#include <cstdint>
#include <vector>

void scale(std::vector<float> &values, float by)
{
    for (float &value : values)
        value *= by;
}

int highest(const std::vector<int> &values)
{
    int most = 0;
    for (int value : values)
        most = std::max(most, value);
    return most;
}

unsigned distance(const uint8_t *a, const uint8_t *b, int count)
{
    unsigned sum = 0;
    for (int i = 0; i < count; i++) {
        if (a[i] > b[i])
            sum += a[i] - b[i];
        else
            sum += b[i] - a[i];
    }
    return sum;
}

void limit(int *__restrict out, const int *in, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = in[i] < -100 ? -100 : in[i] > 100 ? 100 : in[i];
}

int in_range(const int *values, int count)
{
    int found = 0;
    while (count--) {
        if (*values > 3 && *values < 90)
            found++;
        values++;
    }
    return found;
}
