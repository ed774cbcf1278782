static void (*remembered)(void);

void remember(void (*callback)(void))
{
    remembered = callback;
}

__attribute__((destructor)) static void unload(void)
{
    remembered(); /* expect: 1 */
}
