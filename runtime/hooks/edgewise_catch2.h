/* Records each test case of Catch2 under its name. Include it in one file of a test program: with
 * version 2, in the one that defines CATCH_CONFIG_MAIN or CATCH_CONFIG_RUNNER, after Catch2's
 * header. */
#ifndef EDGEWISE_CATCH2_H
#define EDGEWISE_CATCH2_H
#pragma GCC system_header

#include <edgewise.h>
#ifndef TWOBLUECUBES_SINGLE_INCLUDE_CATCH_HPP_INCLUDED
#include <catch2/catch_test_case_info.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#endif

namespace edgewise
{

#ifdef TWOBLUECUBES_SINGLE_INCLUDE_CATCH_HPP_INCLUDED
using Catch2Base = Catch::TestEventListenerBase;
#else
using Catch2Base = Catch::EventListenerBase;
#endif

struct Catch2Listener : Catch2Base {
    using Catch2Base::Catch2Base;

    void testRunStarting(const Catch::TestRunInfo &run) override
    {
        Catch2Base::testRunStarting(run);
        edgewise_test(nullptr);
    }

    void testCaseStarting(const Catch::TestCaseInfo &test) override
    {
        Catch2Base::testCaseStarting(test);
        edgewise_test(test.name.c_str());
    }

    void testRunEnded(const Catch::TestRunStats &run) override
    {
        edgewise_test(nullptr);
        Catch2Base::testRunEnded(run);
    }
};

CATCH_REGISTER_LISTENER(Catch2Listener)

} // namespace edgewise

#endif
