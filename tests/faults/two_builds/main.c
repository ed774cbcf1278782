static volatile int hits;

int main(void)
{
#ifdef OTHER
    for (int i = 0; i < 3; i++)
        hits++; /* expect: 3 */
#endif
    hits++; /* expect: 3 */
    return 0;
}
