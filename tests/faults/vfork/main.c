#include <sys/wait.h>
#include <unistd.h>

static volatile int hits;

int main(void)
{
    for (int i = 0; i < 5; i++) {
        hits++; /* expect: 5 */
        if (vfork() == 0) {
            execl("/bin/true", "true", (char *)NULL); /* expect: 5 */
            _exit(1);                                 /* expect: 0 */
        }
        wait(NULL); /* expect: 5 */
    }
    return 0;
}
