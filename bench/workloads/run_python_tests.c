/* Runs a script in CPython, and gives it the function edgewise_test. */
#include <edgewise.h>
#include <stdio.h>

/* So that it can be checked without Python's headers. */
typedef struct object object;
struct method {
    const char *name;
    object *(*call)(object *self, object *argument);
    int flags;
    const char *doc;
};
enum { ONE_ARGUMENT = 8 };
void Py_Initialize(void);
object *PyImport_AddModule(const char *name);
int PyModule_AddFunctions(object *module, struct method *methods);
const char *PyUnicode_AsUTF8(object *text);
object *PyLong_FromLong(long value);
int PyRun_SimpleFile(FILE *file, const char *name);

static object *name_test(object *self, object *name)
{
    (void)self;
    edgewise_test(PyUnicode_AsUTF8(name));
    return PyLong_FromLong(0);
}

int main(int argc, char **argv)
{
    static struct method methods[] = {{"edgewise_test", name_test, ONE_ARGUMENT, NULL}, {0}};
    FILE *script = argc > 1 ? fopen(argv[1], "r") : NULL;
    if (!script)
        return 2;
    Py_Initialize();
    PyModule_AddFunctions(PyImport_AddModule("builtins"), methods);
    int status = PyRun_SimpleFile(script, argv[1]);
    fclose(script);
    return status != 0;
}
