#include <stdio.h>

static volatile int hits;

__attribute__((noinline)) static void dispatch(int value)
{
    switch (value) {
    case 0:
    case 2:
    case 4:
    case 6:
    case 8:
    case 10:
    case 12:
    case 14:
    case 16:
    case 18:
    case 20:
    case 22:
    case 24:
    case 26:
    case 28:
    case 30:
    case 32:
    case 34:
    case 36:
    case 38:
    case 40:
    case 42:
    case 44:
    case 46:
    case 48:
    case 50:
    case 52:
    case 54:
    case 56:
    case 58:
    case 60:
    case 62:
    case 64:
    case 66:
    case 68:
    case 70:
    case 72:
    case 74:
    case 76:
    case 78:
    case 80:
    case 82:
    case 84:
    case 86:
    case 88:
    case 90:
    case 92:
    case 94:
        hits++; /* expect: 480 */
        break;
    case 1:
    case 5:
    case 9:
    case 13:
    case 17:
    case 21:
    case 25:
    case 29:
    case 33:
    case 37:
    case 41:
    case 45:
    case 49:
    case 53:
    case 57:
    case 61:
    case 65:
    case 69:
    case 73:
    case 77:
    case 81:
    case 85:
    case 89:
    case 93:
        hits++; /* expect: 240 */
        /* fall through */
    case 3:
    case 11:
    case 19:
    case 27:
    case 35:
    case 43:
    case 51:
    case 59:
    case 67:
    case 75:
    case 83:
    case 91:
        hits++; /* expect: 360 */
        break;
    case 7:
    case 15:
    case 23:
    case 31:
    case 39:
    case 47:
    case 55:
    case 63:
    case 71:
    case 79:
    case 87:
    case 95:
        hits++; /* expect: 120 */
        break;
    case 1000:
        hits++; /* expect: 0 */
        break;
    default:
        hits++; /* expect: 40 */
        break;
    }
}

int main(void)
{
    for (int i = 0; i < 1000; i++)
        dispatch(i % 100);
    printf("%d\n", hits);
    return 0;
}
