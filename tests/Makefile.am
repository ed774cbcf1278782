# Included by the top Makefile.am.
unit_tests = tests/unit/test_base tests/unit/test_counters tests/unit/test_damage \
    tests/unit/test_dumps tests/unit/test_fit tests/unit/test_frequency tests/unit/test_infer \
    tests/unit/test_layout tests/unit/test_match tests/unit/test_race tests/unit/test_structure
check_PROGRAMS = $(unit_tests) bench/enlarge
check_LIBRARIES = tests/unit/libgraphs.a
tests_unit_libgraphs_a_SOURCES = tests/unit/graphs.c tests/unit/graphs.h
unit_libraries = tests/unit/libgraphs.a $(LDADD) -lcmocka -lm
tests_unit_test_base_LDADD = $(unit_libraries)
tests_unit_test_counters_LDADD = $(unit_libraries)
tests_unit_test_damage_CPPFLAGS = $(AM_CPPFLAGS) -DEW_GOLDEN='"$(srcdir)/tests/golden"'
tests_unit_test_damage_LDADD = $(unit_libraries)
tests_unit_test_dumps_CPPFLAGS = $(tests_unit_test_damage_CPPFLAGS)
tests_unit_test_dumps_LDADD = $(unit_libraries)
tests_unit_test_fit_LDADD = $(unit_libraries)
tests_unit_test_frequency_LDADD = $(unit_libraries)
tests_unit_test_infer_LDADD = $(unit_libraries)
tests_unit_test_layout_LDADD = $(unit_libraries)
tests_unit_test_match_LDADD = $(unit_libraries)
tests_unit_test_race_SOURCES = tests/unit/test_race.c cli/pgo/race.c
tests_unit_test_race_LDADD = $(unit_libraries)
tests_unit_test_structure_LDADD = $(unit_libraries)

if WITH_LLVM
unit_tests += tests/unit/test_ssa tests/unit/test_verify
check_LIBRARIES += tests/unit/libmodules.a
tests_unit_libmodules_a_SOURCES = tests/unit/modules.c tests/unit/modules.h ir/graph.c ir/identity.c \
    ir/llvm/edit.cpp ir/ssa.c ir/values.c ir/verify.c opt/transform/loop_prefix.c
tests_unit_libmodules_a_CPPFLAGS = $(lib_edgewise_plugin_so_CPPFLAGS)
tests_unit_libmodules_a_CXXFLAGS = $(lib_edgewise_plugin_so_CXXFLAGS)
module_libraries = tests/unit/libmodules.a $(unit_libraries) $(LLVM_LIBS) -lstdc++
tests_unit_test_ssa_CPPFLAGS = $(lib_edgewise_plugin_so_CPPFLAGS)
tests_unit_test_ssa_LDADD = $(module_libraries)
tests_unit_test_verify_CPPFLAGS = $(lib_edgewise_plugin_so_CPPFLAGS)
tests_unit_test_verify_LDADD = $(module_libraries)

check_PROGRAMS += tests/oracle/add-naive-counters tests/oracle/scramble
tests_oracle_add_naive_counters_SOURCES = tests/oracle/add_naive_counters.c
tests_oracle_add_naive_counters_CPPFLAGS = $(AM_CPPFLAGS) -isystem $(LLVM_INCLUDEDIR)
tests_oracle_add_naive_counters_LDADD = $(LLVM_LIBS)

# The harnesses, and all that they link, are built by clang with libFuzzer and the sanitizers.
check_DATA = $(fuzzers)
fuzzers = tests/fuzz/blockmap tests/fuzz/diff tests/fuzz/gcov tests/fuzz/llvm tests/fuzz/object \
    tests/fuzz/own tests/fuzz/perf tests/fuzz/sources tests/fuzz/table tests/fuzz/tests \
    tests/fuzz/text tests/fuzz/tracefile
fuzzed_sources = $(filter-out coverage/write/% coverage/gcov/% profdata/merge/% profdata/tools/%,$(filter %.c,$(libedgewise_a_SOURCES)))
FUZZ_CC = $(LLVM_BINDIR)/clang $(AM_CPPFLAGS) -std=c11 -O1 -gline-tables-only -DEW_EXACT_ALLOCATIONS \
    -fsanitize=address,undefined -fno-sanitize-recover=all
tests/fuzz/objects/%.o: $(srcdir)/%.c
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(FUZZ_CC) -fsanitize=fuzzer-no-link -MMD -MP -c $< -o $@
tests/fuzz/objects/all.a: $(fuzzed_sources:%.c=tests/fuzz/objects/%.o)
	$(AM_V_AR)rm -f $@ && $(AR) crs $@ $^
$(fuzzers): tests/fuzz/%: tests/fuzz/objects/tests/fuzz/fuzz_%.o tests/fuzz/objects/all.a
	$(AM_V_CCLD)$(FUZZ_CC) -fsanitize=fuzzer $^ $(filter -l%,$(LDADD)) -o $@
-include $(wildcard tests/fuzz/objects/*/*.d tests/fuzz/objects/*/*/*.d)
CLEANFILES += $(fuzzers)
clean-local:
	rm -rf tests/fuzz/objects
endif

TESTS = $(unit_tests)

# For example: make check-local PYTEST_FLAGS='-k driver'
PYTEST_FLAGS = -n auto
check-local: all $(check_PROGRAMS) $(check_DATA)
	EDGEWISE_BUILD=. PYTHONDONTWRITEBYTECODE=1 $(PYTEST) -q -p no:cacheprovider $(PYTEST_FLAGS) \
	    $(srcdir)/tests/e2e

EXTRA_DIST += tests/e2e tests/faults tests/golden tests/impact tests/ir tests/programs tests/source \
    $(wildcard $(srcdir)/tests/oracle/*.py) tests/oracle/naive_runtime.c $(wildcard $(srcdir)/tests/fuzz/*.[ch])
