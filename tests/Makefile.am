# Included by the top Makefile.am.
unit_tests = tests/unit/test_base tests/unit/test_counters tests/unit/test_damage \
    tests/unit/test_frequency \
    tests/unit/test_layout tests/unit/test_structure
check_PROGRAMS = $(unit_tests)
check_LIBRARIES = tests/unit/libgraphs.a
tests_unit_libgraphs_a_SOURCES = tests/unit/graphs.c tests/unit/graphs.h
unit_libraries = tests/unit/libgraphs.a $(LDADD) -lcmocka -lm
tests_unit_test_base_LDADD = $(unit_libraries)
tests_unit_test_counters_LDADD = $(unit_libraries)
tests_unit_test_damage_CPPFLAGS = $(AM_CPPFLAGS) -DEW_GOLDEN='"$(srcdir)/tests/golden"'
tests_unit_test_damage_LDADD = $(unit_libraries)
tests_unit_test_frequency_LDADD = $(unit_libraries)
tests_unit_test_layout_SOURCES = tests/unit/test_layout.c \
    opt/arrange.c opt/bottoms.c opt/exttsp.c opt/machine.c
tests_unit_test_layout_LDADD = $(unit_libraries)
tests_unit_test_structure_LDADD = $(unit_libraries)

if WITH_LLVM
check_PROGRAMS += tests/oracle/add-naive-counters
tests_oracle_add_naive_counters_SOURCES = tests/oracle/add_naive_counters.c
tests_oracle_add_naive_counters_CPPFLAGS = $(AM_CPPFLAGS) -isystem $(LLVM_INCLUDEDIR)
tests_oracle_add_naive_counters_LDADD = $(LLVM_LIBS)
endif

TESTS = $(unit_tests)

# For example: make check-local PYTEST_FLAGS='-k driver'
PYTEST_FLAGS = -n auto
check-local: all $(check_PROGRAMS)
	EDGEWISE_BUILD=. PYTHONDONTWRITEBYTECODE=1 $(PYTEST) -q -p no:cacheprovider $(PYTEST_FLAGS) \
	    $(srcdir)/tests/e2e

EXTRA_DIST += tests/e2e tests/faults tests/golden tests/oracle tests/programs
