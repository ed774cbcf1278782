/* -fedgewise-heap=jemalloc-huge: has jemalloc use huge pages. MALLOC_CONF overrides this. */
__attribute__((weak, visibility("default"))) const char *malloc_conf = "thp:always";
