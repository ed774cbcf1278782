#include <coroutine>
#include <thread>

static thread_local volatile int hits;

struct Task {
    struct promise_type {
        Task get_return_object()
        {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        std::suspend_never initial_suspend()
        {
            return {};
        }
        std::suspend_always final_suspend() noexcept
        {
            return {};
        }
        void return_void()
        {
        }
        void unhandled_exception()
        {
        }
    };
    std::coroutine_handle<promise_type> handle;
};

static Task work(int trips)
{
    hits = hits + 1; /* expect: 3 */
    co_await std::suspend_always();
    for (int i = 0; i < trips; i++)
        hits = hits + 1; /* expect: 4000000 */
    hits = hits + 1;     /* expect: 2 */
}

int main()
{
    Task tasks[] = {work(2000000), work(2000000), work(5)};
    std::thread other([&] { tasks[0].handle.resume(); });
    tasks[1].handle.resume();
    other.join();
    for (Task task : tasks)
        task.handle.destroy(); /* expect: 3 */
}
