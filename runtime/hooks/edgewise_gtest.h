/* Records each test of GoogleTest under its name, Suite.Test. Include it in one or more files of a
 * test program, or compile them with `-include edgewise_gtest.h`. */
#ifndef EDGEWISE_GTEST_H
#define EDGEWISE_GTEST_H
#pragma GCC system_header

#include <edgewise.h>
#include <gtest/gtest.h>
#include <string>

namespace edgewise
{

/* What runs between two suites counts for all tests, since it sets up those that follow. */
class GoogleTestListener : public ::testing::EmptyTestEventListener
{
  public:
    static bool Install()
    {
        static const bool is_installed =
            (::testing::UnitTest::GetInstance()->listeners().Append(new GoogleTestListener), true);
        return is_installed;
    }

    void OnTestProgramStart(const ::testing::UnitTest &) override
    {
        edgewise_test(nullptr);
    }

    void OnTestStart(const ::testing::TestInfo &test) override
    {
        edgewise_test((std::string(test.test_suite_name()) + "." + test.name()).c_str());
    }

    void OnTestSuiteEnd(const ::testing::TestSuite &) override
    {
        edgewise_test(nullptr);
    }
};

static const bool has_google_test_listener __attribute__((__unused__)) =
    GoogleTestListener::Install();

} // namespace edgewise

#endif
