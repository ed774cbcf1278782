static int choose(int n)
{
    if (n > 2 && (n % 2 == 0 || n > 90))
        return 1;
    if (n < 0)
        return -1;
    return 0;
}

int main(void)
{
    int sum = 0;
    for (int n = 0; n < 10; n++)
        sum += choose(n);
    return sum != 3;
}
