#include "runtime/core/test_log.h"

#include "runtime/core/directory.h"

/* Enough for a tool to write a large log anew. */
enum { PATIENCE_MS = 3000, MOST_ATTEMPTS = 3 };

/* -ESTALE if a tool has replaced the file while this waited for it. */
static int lock_and_read(struct ew_test_appender *log)
{
    int status = ew_sys_lock(log->fd, EW_EXCLUSIVE, PATIENCE_MS);
    struct ew_file_facts file = ew_sys_facts_of(log->fd);
    if (status != 0 || file.links == 0)
        return status != 0 ? status : -ESTALE;
    log->head = (struct ew_test_log){EW_TEST_LOG_MAGIC, EW_FORMAT_VERSION, 0, sizeof log->head};
    if (file.size_bytes == 0)
        return ew_sys_write_at(log->fd, &log->head, sizeof log->head, 0);
    return ew_sys_read_at(log->fd, &log->head, sizeof log->head, 0) == 0 &&
                   log->head.magic == EW_TEST_LOG_MAGIC && log->head.size_bytes <= file.size_bytes
               ? 0
               : -EBADMSG;
}

/* No log is made beside a pool that is gone, where it would lack its notes. */
static bool open_log(struct ew_test_appender *log)
{
    struct ew_text path;
    struct ew_file_facts ignored;
    int status = log->pool->is_file ? -ESTALE : -ENOENT;
    for (int attempt = 0; status == -ESTALE && attempt < MOST_ATTEMPTS; attempt++) {
        ew_directory_path(&path, log->pool->number, EW_TESTS_SUFFIX);
        log->fd = ew_sys_open_regular(path.data, O_RDWR, &ignored);
        if (log->fd == -ENOENT && !ew_pool_was_deleted(log->pool))
            log->fd = ew_sys_open_regular(path.data, O_RDWR | O_CREAT, &ignored);
        if ((status = log->fd < 0 ? log->fd : lock_and_read(log)) != 0)
            ew_test_log_close(log);
    }
    return status == 0;
}

bool ew_test_log_append(struct ew_test_appender *log, const void *entry, size_t size_bytes)
{
    log->has_failed = log->has_failed || (log->fd < 0 && !open_log(log)) ||
                      ew_sys_write_at(log->fd, entry, size_bytes, log->head.size_bytes) != 0;
    log->head.size_bytes += size_bytes;
    log->has_failed =
        log->has_failed || ew_sys_write_at(log->fd, &log->head, sizeof log->head, 0) != 0;
    return !log->has_failed;
}

void ew_test_log_close(struct ew_test_appender *log)
{
    if (log->fd >= 0)
        ew_pool_close((struct ew_pool_file){log->pool, log->fd});
    log->fd = -1;
}
