#include <boost/fiber/algo/shared_work.hpp>
#include <boost/fiber/fiber.hpp>
#include <boost/fiber/operations.hpp>

#include <atomic>
#include <sched.h>
#include <thread>

static std::atomic<int> running{8};

__attribute__((noinline)) static void yield_and_throw(int round)
{
    boost::this_fiber::yield();
    if (round % 2)
        throw round;
}

static void task()
{
    for (int round = 0; round < 200; round++) {
        try {
            yield_and_throw(round);
        } catch (int) {
            sched_getcpu(); /* expect: 800 */
        }
        for (int i = 0; i < 2000; i++)
            sched_getcpu(); /* expect: 3200000 */
    }
    running--;
}

static void serve(int tasks)
{
    boost::fibers::use_scheduling_algorithm<boost::fibers::algo::shared_work>();
    for (int i = 0; i < tasks; i++)
        boost::fibers::fiber(task).detach();
    while (running > 0)
        boost::this_fiber::yield();
}

int main() // NOLINT(bugprone-exception-escape)
{
    std::thread other(serve, 0);
    serve(running);
    other.join();
}
