// Lines count as the source runs them, and suspending is no branch.
#include <coroutine>
#include <string>

struct Task {
    struct promise_type {
        Task get_return_object()
        {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        std::suspend_always initial_suspend()
        {
            return {};
        }
        std::suspend_always final_suspend() noexcept
        {
            return {};
        }
        std::suspend_always yield_value(int)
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

int sink;

static Task count_to(int n) // calls 1
{
    for (int i = 0; i < n; i++) { // outcomes 3 1
        co_yield i;               // count 3; outcomes
        sink++;                   // count 3
    }
    co_await std::suspend_never{}; // count 1; outcomes
    sink++;                        // count 1
}

static Task abandoned()
{
    std::string held(40, 'x'); // count 1
    co_yield 1;                // count 1
    sink++;                    // count 0
}

static Task early(bool leaves)
{
    if (leaves)    // outcomes 1 1
        co_return; // count 1
    sink++;        // count 1
    throw 1;       // count 1
}

static void run(Task task, int steps)
{
    while (!task.handle.done() && steps-- > 0)
        task.handle.resume();
    task.handle.destroy();
}

int main()
{
    run(count_to(3), 9);
    run(abandoned(), 1);
    run(early(true), 9);
    run(early(false), 9);
}
