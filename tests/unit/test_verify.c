/* The checking mode notices each kind of damage that a pass could do. */
#include "ir/verify.h"
#include "tests/unit/modules.h"

static const char MODULE[] =
    "declare void @__edgewise_probe(i32)\n"
    "declare void @g()\n"
    "define void @f(i1 %c, ptr %p, i32 %n) !dbg !1 !prof !5 {\n"
    "  call void @__edgewise_probe(i32 0)\n"
    "  br label %loop\n"
    "loop:\n"
    "  call void @__edgewise_probe(i32 1)\n"
    "  call void @g(), !dbg !4\n"
    "  store i32 0, ptr %p, !dbg !4\n"
    "  br i1 %c, label %loop, label %done, !prof !6, !llvm.loop !7\n"
    "done:\n"
    "  ret void\n"
    "}\n"
    "!llvm.dbg.cu = !{!2}\n"
    "!llvm.module.flags = !{!0}\n"
    "!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n"
    "!1 = distinct !DISubprogram(name: \"f\", unit: !2, spFlags: DISPFlagDefinition)\n"
    "!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3)\n"
    "!3 = !DIFile(filename: \"a.c\", directory: \"\")\n"
    "!4 = !DILocation(line: 1, scope: !1)\n"
    "!5 = !{!\"function_entry_count\", i64 10}\n"
    "!6 = !{!\"branch_weights\", i32 9, i32 1}\n"
    "!7 = distinct !{!7, !{!\"llvm.loop.unroll.disable\"}}\n";

static const char *replace(struct ew_arena *arena, const char *text, const char *old,
                           const char *new)
{
    const char *at = strstr(text, old);
    assert_non_null(at);
    return ew_format(arena, "%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
}

/* The message for a pass that turns one text into the other; "" if there is none. */
static const char *check(struct ew_arena *arena, const char *before, const char *after,
                         enum ew_pass_id pass, enum ew_outcome outcome)
{
    struct ew_job old = ew_test_job(before), new = ew_test_job(after);
    int status = ew_verify(&new, pass, ew_invariants_read(&old), outcome);
    const char *message = ew_format(arena, "%s", status == 0 ? "" : new.error.message);
    ew_test_job_free(&old);
    ew_test_job_free(&new);
    return message;
}

static void test_each_kind_of_damage_is_named(void **state)
{
    static const struct {
        const char *old, *new, *message;
    } cases[] = {
        {"call void @__edgewise_probe(i32 1)", "", "a probe is gone"},
        {"probe(i32 1)", "probe(i32 %n)", "a probe has no constant id"},
        {"i64 10", "i64 11", "f: its entry count changed"},
        {", !prof !6", "", "f: a branch has no weights"},
        {", !llvm.loop !7", "", "f: a loop lost its hints"},
        {"@g(), !dbg !4", "@g()", "f: a call has no source location"},
        {"ptr %p, !dbg !4", "ptr %p", "f: a store has no source location"},
    };
    assert_string_equal(check(*state, MODULE, MODULE, EW_PASS_LAYOUT, EW_CHANGED), "");
    for (size_t i = 0; i < EW_LENGTH(cases); i++)
        assert_string_equal(
            check(*state, MODULE, replace(*state, MODULE, cases[i].old, cases[i].new),
                  EW_PASS_LAYOUT, EW_CHANGED),
            ew_format(*state, "check failed after edgewise-layout: %s", cases[i].message));
}

static void test_a_pass_may_drop_what_it_does_not_promise_to_keep(void **state)
{
    const char *lowered =
        replace(*state, MODULE, "call void @__edgewise_probe(i32 1)", "store i32 1, ptr %p");
    assert_string_equal(check(*state, MODULE, lowered, EW_PASS_COUNTERS, EW_CHANGED), "");
}

static void test_new_probes_need_an_id_each(void **state)
{
    const char *repeated = replace(*state, MODULE, "probe(i32 1)", "probe(i32 0)");
    assert_non_null(strstr(check(*state, "", repeated, EW_PASS_PROBES, EW_CHANGED), "one id"));
}

static void test_a_change_must_be_admitted(void **state)
{
    const char *changed = replace(*state, MODULE, "store i32 0", "store i32 1");
    assert_string_equal(check(*state, MODULE, MODULE, EW_PASS_ROTATE, EW_UNCHANGED), "");
    assert_non_null(strstr(check(*state, MODULE, changed, EW_PASS_ROTATE, EW_UNCHANGED), "said"));
}

static void test_llvms_verifier_runs(void **state)
{
    const char *invalid = "define i32 @f() { %a = add i32 %b, 1  %b = add i32 1, 1  ret i32 %a }";
    assert_non_null(strstr(check(*state, "", invalid, EW_PASS_ROTATE, EW_CHANGED), "dominate"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EW_TEST(test_each_kind_of_damage_is_named),
        EW_TEST(test_a_pass_may_drop_what_it_does_not_promise_to_keep),
        EW_TEST(test_new_probes_need_an_id_each), EW_TEST(test_a_change_must_be_admitted),
        EW_TEST(test_llvms_verifier_runs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
