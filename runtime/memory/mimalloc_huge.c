/* -fedgewise-heap=mimalloc-huge: has mimalloc use huge pages. */

/* mi_option_large_os_pages, written out so that Edgewise builds without mimalloc's header. */
enum { LARGE_OS_PAGES = 6 };

void mi_option_enable(int option);

static void use_huge_pages(void)
{
    mi_option_enable(LARGE_OS_PAGES);
}

/* Before the constructors of libraries, whose first allocation maps the first segment. */
__attribute__((used, section(".preinit_array"))) static void (*early)(void) = use_huge_pages;
