/* Appending to the log of tests that lies beside a pool (profdata/abi/tests.h). */
#ifndef EW_RUNTIME_CORE_TEST_LOG_H
#define EW_RUNTIME_CORE_TEST_LOG_H

#include "runtime/core/pool.h"

/* Set `pool`, and `fd` to -1. The first append opens and locks the log. */
struct ew_test_appender {
    struct ew_pool *pool;
    int fd;
    bool has_failed;
    struct ew_test_log head;
};

bool ew_test_log_append(struct ew_test_appender *log, const void *entry, size_t size_bytes);
void ew_test_log_close(struct ew_test_appender *log);

#endif
