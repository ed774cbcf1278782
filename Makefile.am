# The build tree has the shape of an installation, bin/ and lib/edgewise/, so it runs in place.
WARNINGS = -Wall -Wextra -Wshadow $(WERROR)
AM_CPPFLAGS = -I$(srcdir) -D_GNU_SOURCE
AM_CFLAGS = -std=c11 -fPIC -fvisibility=hidden $(WARNINGS)
AM_CXXFLAGS = -std=c++17 -Wall -Wextra $(WERROR)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr
LDADD = libedgewise.a -ldeflate -lelf -liberty -lmd -lutf8proc -lm -lpthread

# Everything that needs no LLVM.
noinst_LIBRARIES = libedgewise.a
libedgewise_a_SOURCES = \
    base/arena.c base/arena.h base/bits.h base/bytes.h base/error.c base/error.h base/hash.h \
    base/heap.c base/heap.h base/map.c base/map.h base/varint.h \
    base/os/clock.h base/os/file.c base/os/file.h base/os/parallel.c base/os/parallel.h \
    base/os/path.c base/os/path.h base/os/process.c base/os/process.h \
    base/text/comments.c base/text/comments.h base/text/demangle.c base/text/demangle.h \
    base/text/directives.c base/text/directives.h base/text/json.h base/text/lines.c \
    base/text/lines.h base/text/suggest.c base/text/suggest.h base/text/text.c base/text/text.h \
    cfg/balance.c cfg/balance.h cfg/block_map.c cfg/block_map.h cfg/counters.c cfg/counters.h \
    cfg/cycles.c cfg/cycles.h cfg/dominators.c cfg/dominators.h cfg/fit.c cfg/fit.h cfg/flow.c \
    cfg/flow.h cfg/frequency.c cfg/frequency.h cfg/graph.c cfg/graph.h cfg/infer.c cfg/infer.h \
    cfg/probability.c cfg/probability.h cfg/sets.h cfg/spanning.c cfg/spanning.h cfg/visits.c \
    cfg/visits.h \
    pipeline/activity.c pipeline/activity.h pipeline/heaps.c pipeline/heaps.h pipeline/passes.c \
    pipeline/passes.def pipeline/passes.h pipeline/points.h pipeline/settings.c \
    pipeline/settings.h pipeline/target.c pipeline/target.h \
    profdata/abi/checksum.h profdata/abi/dump.h profdata/abi/heap_record.h profdata/abi/layout.h \
    profdata/abi/pool.h profdata/abi/samples.h profdata/abi/tests.h \
    profdata/model/counter_expressions.c profdata/model/counter_expressions.h \
    profdata/model/counts.c profdata/model/counts.h profdata/model/decision.c \
    profdata/model/decision.h profdata/model/function.c profdata/model/function.h \
    profdata/model/histogram.c profdata/model/histogram.h profdata/model/loss.c \
    profdata/model/loss.h profdata/model/mapping.c profdata/model/mapping.h \
    profdata/model/profile.c profdata/model/profile.h profdata/model/record.c \
    profdata/model/record.h profdata/model/summary.c profdata/model/summary.h \
    profdata/model/value_kinds.c profdata/model/value_kinds.h \
    profdata/format/chunk.c profdata/format/chunk.h profdata/format/counter_evaluation.c \
    profdata/format/counter_evaluation.h profdata/format/directory.c profdata/format/directory.h \
    profdata/format/frame.c profdata/format/frame.h profdata/format/journal.c \
    profdata/format/journal.h profdata/format/merged.c profdata/format/merged.h \
    profdata/format/notes.c profdata/format/notes.h profdata/format/notes_writer.c \
    profdata/format/notes_writer.h profdata/format/object.c profdata/format/object.h \
    profdata/format/pool_view.c profdata/format/pool_view.h profdata/format/sample_graph.c \
    profdata/format/sample_graph.h \
    profdata/text/text_mapping.c profdata/text/text_mapping.h profdata/text/text_profile.c \
    profdata/text/text_profile.h profdata/text/text_profile_writer.c profdata/text/words.c \
    profdata/text/words.h \
    profdata/gcov/chain.c profdata/gcov/chain.h profdata/gcov/conditions.c \
    profdata/gcov/conditions.h profdata/gcov/data.c profdata/gcov/data.h profdata/gcov/graph.c \
    profdata/gcov/graph.h profdata/gcov/notes.c profdata/gcov/notes.h profdata/gcov/stream.c \
    profdata/gcov/stream.h profdata/gcov/sum.c profdata/gcov/sum.h profdata/gcov/version.c \
    profdata/gcov/version.h \
    profdata/llvm/coverage_mapping.c profdata/llvm/coverage_mapping.h \
    profdata/llvm/covered_binary.c profdata/llvm/covered_binary.h profdata/llvm/formats.c \
    profdata/llvm/formats.h profdata/llvm/indexed.c profdata/llvm/names.c profdata/llvm/names.h \
    profdata/llvm/profile.c profdata/llvm/profile.h profdata/llvm/raw.c profdata/llvm/text.c \
    profdata/llvm/values.c \
    profdata/tests/answers.c profdata/tests/answers.h profdata/tests/roster.c \
    profdata/tests/roster.h profdata/tests/store.c profdata/tests/store.h \
    profdata/io/cache.c profdata/io/cache.h profdata/io/copies.c profdata/io/copies.h \
    profdata/io/discovery.c profdata/io/discovery.h profdata/io/input.h profdata/io/inputs.c \
    profdata/io/inputs.h profdata/io/journals.c profdata/io/journals.h profdata/io/lookup.c \
    profdata/io/lookup.h profdata/io/process_pools.c profdata/io/process_pools.h profdata/io/raw.c \
    profdata/io/raw.h profdata/io/save.c profdata/io/save.h profdata/io/sum.c profdata/io/sum.h \
    profdata/io/test_inputs.c profdata/io/test_inputs.h \
    profdata/perf/address_map.c profdata/perf/address_map.h profdata/perf/binary.c \
    profdata/perf/binary.h profdata/perf/complete.c profdata/perf/complete.h \
    profdata/perf/estimate.c profdata/perf/estimate.h profdata/perf/import.c \
    profdata/perf/import.h profdata/perf/observe.c profdata/perf/observe.h profdata/perf/perf.c \
    profdata/perf/perf.h profdata/perf/table.c profdata/perf/table.h \
    profdata/merge/gcda.c profdata/merge/kinds.h profdata/merge/llvm.c profdata/merge/merge.c \
    profdata/merge/merge.h profdata/merge/own.c \
    profdata/tools/archive.c profdata/tools/archive.h profdata/tools/builds.c \
    profdata/tools/builds.h profdata/tools/explain.c profdata/tools/explain.h \
    profdata/tools/explanation.c profdata/tools/explanation.h profdata/tools/listing.c \
    profdata/tools/listing.h profdata/tools/match_report.c profdata/tools/match_report.h \
    profdata/tools/overlap.c profdata/tools/overlap.h profdata/tools/reset.c \
    profdata/tools/reset.h profdata/tools/top_functions.c profdata/tools/top_functions.h \
    opt/match/align.c opt/match/align.h opt/match/match.c opt/match/match.h opt/match/ordinals.c \
    opt/match/ordinals.h opt/match/transfer.c opt/match/transfer.h opt/match/words.c \
    opt/match/words.h \
    opt/layout/arrange.c opt/layout/arrange.h opt/layout/bottoms.c opt/layout/bottoms.h \
    opt/layout/exttsp.c opt/layout/exttsp.h opt/layout/machine.c opt/layout/machine.h \
    opt/layout/tail_duplication.c opt/layout/tail_duplication.h \
    coverage/mcdc.c coverage/mcdc.h coverage/model.c coverage/model.h \
    coverage/sources/cxx.c coverage/sources/cxx.h coverage/sources/declared.c \
    coverage/sources/declared.h coverage/sources/locate.c coverage/sources/locate.h \
    coverage/sources/passages.c coverage/sources/passages.h coverage/sources/probes.c \
    coverage/sources/probes.h coverage/sources/source_index.c coverage/sources/source_index.h \
    coverage/sources/tokens.c coverage/sources/tokens.h \
    coverage/read/amalgams.c coverage/read/amalgams.h coverage/read/diff.c coverage/read/diff.h \
    coverage/read/gcc.c coverage/read/gcc.h coverage/read/gcc_generated.c \
    coverage/read/gcc_generated.h coverage/read/gcc_shapes.c coverage/read/gcc_shapes.h \
    coverage/read/gcov_copies.c coverage/read/gcov_copies.h coverage/read/gcov_lines.c \
    coverage/read/gcov_lines.h coverage/read/gcov_pairs.c coverage/read/gcov_pairs.h \
    coverage/read/git.c coverage/read/git.h coverage/read/inputs.c coverage/read/inputs.h \
    coverage/read/llvm.c coverage/read/llvm.h coverage/read/llvm_regions.c \
    coverage/read/llvm_regions.h coverage/read/mapped.c coverage/read/mapped.h \
    coverage/read/patch.c coverage/read/patch.h coverage/read/records.c coverage/read/records.h \
    coverage/read/tracefile.c coverage/read/tracefile.h coverage/read/twins.c \
    coverage/read/twins.h coverage/read/unhashed.c coverage/read/unhashed.h \
    coverage/read/unmapped.c coverage/read/unmapped.h \
    coverage/report/gather.c coverage/report/gather.h coverage/report/macros.c \
    coverage/report/macros.h coverage/report/markers.c coverage/report/markers.h \
    coverage/report/names.c coverage/report/names.h coverage/report/patterns.c \
    coverage/report/patterns.h coverage/report/review.c coverage/report/review.h \
    coverage/report/select.c coverage/report/select.h \
    coverage/tests/index.c coverage/tests/index.h coverage/tests/lines.c coverage/tests/lines.h \
    coverage/tests/minimal.c coverage/tests/minimal.h coverage/tests/places.c \
    coverage/tests/places.h coverage/tests/runners.c coverage/tests/runners.h \
    coverage/impact/callers.c coverage/impact/callers.h coverage/impact/changes.c \
    coverage/impact/changes.h coverage/impact/first_use.c coverage/impact/first_use.h \
    coverage/impact/items.c coverage/impact/items.h coverage/impact/lexemes.c \
    coverage/impact/lexemes.h coverage/impact/names.c coverage/impact/names.h \
    coverage/impact/project.c coverage/impact/project.h coverage/impact/selection.c \
    coverage/impact/selection.h coverage/impact/statements.c coverage/impact/statements.h \
    coverage/impact/verdict.c coverage/impact/verdict.h \
    coverage/write/annotated.c coverage/write/changes.c coverage/write/changes.h \
    coverage/write/cobertura.c coverage/write/coveralls.c coverage/write/export.c \
    coverage/write/export.h coverage/write/format.c coverage/write/format.h coverage/write/json.c \
    coverage/write/lcov.c coverage/write/lcov_view.c coverage/write/lcov_view.h \
    coverage/write/markdown.c coverage/write/sonarqube.c coverage/write/summary.c \
    coverage/write/words.c coverage/write/words.h \
    coverage/site/assets.c coverage/site/assets.h coverage/site/changes.c coverage/site/files.c \
    coverage/site/frame.c coverage/site/frame.h coverage/site/functions.c \
    coverage/site/hot_lines.c coverage/site/line_tests.c coverage/site/line_tests.h \
    coverage/site/list.c coverage/site/list.h coverage/site/notes.c coverage/site/notes.h \
    coverage/site/pages.h coverage/site/rows.c coverage/site/rows.h coverage/site/site.c \
    coverage/site/site.h coverage/site/source.c \
    coverage/gcov/json.c coverage/gcov/names.c coverage/gcov/names.h coverage/gcov/order.c \
    coverage/gcov/order.h coverage/gcov/print.h coverage/gcov/run.c coverage/gcov/run.h \
    coverage/gcov/session.c coverage/gcov/session.h coverage/gcov/style.h coverage/gcov/summary.c \
    coverage/gcov/text.c

# The assembler embeds these, unknown to the dependency tracker.
site_assets = \
    coverage/site/icon.png coverage/site/list.css coverage/site/list.js coverage/site/site.css \
    coverage/site/site.js coverage/site/source.css coverage/site/source.js
coverage/site/assets.$(OBJEXT): $(site_assets)

bin_PROGRAMS = bin/edgewise bin/edgewise-gcov
bin_edgewise_gcov_SOURCES = \
    cli/gcov/main.c
# Loading the C++ library, which only toml++ needs, would add half to the time of a small command.
bin_edgewise_LDFLAGS = $(AM_LDFLAGS) -static-libstdc++ -static-libgcc
bin_edgewise_LDADD = $(LDADD) -l:libjansson.a
bin_edgewise_SOURCES = \
    cli/command.c cli/command.h cli/config.c cli/config.h cli/coverage_options.c \
    cli/coverage_options.h cli/explain.c cli/export.c cli/gates.c cli/gates.h cli/import.c \
    cli/main.c cli/merge.c cli/meson.c cli/meson.h cli/overlap.c cli/report.c cli/report_gates.c \
    cli/report_gates.h cli/report_tests.c cli/report_tests.h cli/reset.c cli/show.c cli/snapshot.c \
    cli/tests.c cli/toml.cpp cli/toml.h \
    cli/pgo/candidates.c cli/pgo/candidates.h cli/pgo/checkpoint.c cli/pgo/checkpoint.h \
    cli/pgo/children.c cli/pgo/children.h cli/pgo/compilers.c cli/pgo/compilers.h cli/pgo/flags.c \
    cli/pgo/flags.h cli/pgo/heap_use.c cli/pgo/heap_use.h cli/pgo/loop.c cli/pgo/loop.h \
    cli/pgo/main.c cli/pgo/options.h cli/pgo/preflight.c cli/pgo/preflight.h cli/pgo/products.c \
    cli/pgo/products.h cli/pgo/race.c cli/pgo/race.h cli/pgo/relink.c cli/pgo/relink.h \
    cli/pgo/shipping.c cli/pgo/shipping.h cli/pgo/snapshots.c cli/pgo/snapshots.h cli/pgo/stage.c \
    cli/pgo/stage.h cli/pgo/training.c cli/pgo/training.h cli/pgo/tune.c cli/pgo/tune.h

# The manual pages are made from each command's --help.
commands = explain export import merge overlap pgo report reset show snapshot tests
man1_MANS = share/edgewise.1 share/edgewise-gcov.1 $(commands:%=share/edgewise-%.1)
CLEANFILES = $(man1_MANS)
MAKE_MAN = $(AM_V_GEN)$(MKDIR_P) $(@D) && \
    $(HELP2MAN) --no-info --source=Edgewise --version-string=$(VERSION) --output=$@
share/edgewise.1: bin/edgewise$(EXEEXT)
	$(MAKE_MAN) --name='coverage and profile-guided optimization' bin/edgewise
share/edgewise-gcov.1: bin/edgewise-gcov$(EXEEXT)
	$(MAKE_MAN) --name='a fast stand-in for gcov' bin/edgewise-gcov
$(commands:%=share/edgewise-%.1): share/edgewise-%.1: bin/edgewise$(EXEEXT)
	$(MAKE_MAN) --name="$$(bin/edgewise --help | sed -n 's/^  $* *//p')" 'bin/edgewise $*'

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = share/edgewise
dist_doc_DATA = README.md CHANGELOG.md

EXTRA_DIST = LICENSE docs debian scripts bench/run bench/json_writers.c bench/workloads $(wildcard $(srcdir)/bench/*.py) \
    share/edgewise-cc.1 $(site_assets) runtime/exports $(runtime_sources) $(runtime_headers) \
    $(memory_modules:%=runtime/memory/%.c) $(memory_headers)

driver_sources = \
    cli/driver/command.c cli/driver/command.h cli/driver/main.c cli/driver/memory.c \
    cli/driver/memory.h cli/driver/optimize.c cli/driver/optimize.h cli/driver/profile_flags.c \
    cli/driver/profile_flags.h cli/driver/runtime.c cli/driver/runtime.h

memory_modules = glibc_heap heap_recorder huge_text jemalloc_huge mimalloc_huge mimalloc_new
memory_headers = runtime/memory/huge_page.h

runtime_modules = \
    core/baseline core/binary core/claim core/directory core/fold core/lifetime core/naming \
    core/origin core/peers core/pool core/recording core/rescue core/sandbox core/store \
    core/test_log core/threads \
    linux/ancestry linux/file linux/memory linux/objects linux/process linux/robust linux/tls
runtime_sources = runtime/core/sample.c $(runtime_modules:%=runtime/%.c) runtime/entry.c \
    runtime/linux/libc.c
runtime_headers = $(runtime_modules:%=runtime/%.h) runtime/edgewise.h runtime/linux/syscall.h \
    runtime/linux/text.h

if WITH_LLVM
bin_PROGRAMS += bin/edgewise-cc bin/edgewise-c++
man_MANS = share/edgewise-cc.1
cmakedir = $(bindir)/../lib/cmake/Edgewise
dist_cmake_DATA = share/EdgewiseConfig.cmake share/EdgewiseNameTests.cmake

# Some configure scripts go by the compiler's name.
all-local: bin/edgewise-cc$(EXEEXT)
	$(AM_V_at)ln -sf edgewise-cc bin/edgewise-clang && ln -sf edgewise-c++ bin/edgewise-clang++
install-exec-hook:
	cd "$(DESTDIR)$(bindir)" && ln -sf edgewise-cc edgewise-clang && ln -sf edgewise-c++ edgewise-clang++
uninstall-hook:
	rm -f "$(DESTDIR)$(bindir)/edgewise-clang" "$(DESTDIR)$(bindir)/edgewise-clang++"
CLEANFILES += bin/edgewise-clang bin/edgewise-clang++

bin_edgewise_cc_SOURCES = $(driver_sources)
bin_edgewise_cc_CPPFLAGS = $(AM_CPPFLAGS) -DEW_CLANG='"$(LLVM_BINDIR)/clang"'
bin_edgewise_c___SOURCES = $(driver_sources)
bin_edgewise_c___CPPFLAGS = $(AM_CPPFLAGS) -DEW_CLANG='"$(LLVM_BINDIR)/clang++"'

# The driver finds these relative to itself.
supportdir = $(bindir)/../lib/edgewise
support_PROGRAMS = lib/edgewise/plugin.so
support_DATA = lib/edgewise/runtime.o $(memory_objects)
supportincludedir = $(supportdir)/include
include_HEADERS = runtime/edgewise.h $(hooks:%=runtime/hooks/%)
supportinclude_DATA = lib/edgewise/include/edgewise.h $(hook_copies)
hooks = edgewise_catch2.h edgewise_cmocka.h edgewise_gtest.h
hook_copies = $(hooks:%=lib/edgewise/include/%)
CLEANFILES += $(support_DATA) $(supportinclude_DATA)

lib_edgewise_plugin_so_SOURCES = \
    ir/diamond.c ir/diamond.h ir/embed.c ir/embed.h ir/estimate.c ir/estimate.h ir/fingerprint.c \
    ir/fingerprint.h ir/graph.c ir/graph.h ir/host.h ir/identity.c ir/identity.h ir/job.h \
    ir/sites.c ir/sites.h ir/ssa.c ir/ssa.h ir/values.c ir/values.h ir/verify.c ir/verify.h \
    ir/wide.c ir/wide.h \
    ir/llvm/backend.cpp ir/llvm/edit.cpp ir/llvm/host.hpp ir/llvm/lists.cpp ir/llvm/names.cpp \
    ir/llvm/passes.cpp \
    instrument/source/describe.c instrument/source/describe.h instrument/source/directives.c \
    instrument/source/directives.h instrument/source/may_not_return.c \
    instrument/source/may_not_return.h instrument/source/sources.c instrument/source/sources.h \
    instrument/mapping/branches.c instrument/mapping/branches.h instrument/mapping/circulation.c \
    instrument/mapping/circulation.h instrument/mapping/decisions.c instrument/mapping/decisions.h \
    instrument/mapping/map.c instrument/mapping/map.h instrument/mapping/mapper.c \
    instrument/mapping/mapper.h instrument/mapping/outline.c instrument/mapping/outline.h \
    instrument/mapping/points.c instrument/mapping/points.h instrument/mapping/records.c \
    instrument/mapping/records.h instrument/mapping/regions.c instrument/mapping/regions.h \
    instrument/mapping/uncounted.c instrument/mapping/uncounted.h instrument/mapping/views.c \
    instrument/mapping/views.h \
    instrument/emit/access.c instrument/emit/access.h instrument/emit/effects.c \
    instrument/emit/effects.h instrument/emit/value_profile.c instrument/emit/value_profile.h \
    instrument/probes/choose.c instrument/probes/choose.h instrument/probes/inline_stacks.c \
    instrument/probes/inline_stacks.h instrument/probes/numbering.c instrument/probes/numbering.h \
    instrument/probes/paths.c instrument/probes/paths.h instrument/probes/probes.c \
    instrument/probes/probes.h instrument/probes/resolvers.c instrument/probes/resolvers.h \
    instrument/probes/sample_blocks.c instrument/probes/sample_blocks.h \
    instrument/probes/selection.c instrument/probes/selection.h \
    instrument/counters/branch_patterns.c instrument/counters/branch_patterns.h \
    instrument/counters/counter_graph.c instrument/counters/counter_graph.h \
    instrument/counters/expand.c instrument/counters/expand.h instrument/counters/increments.c \
    instrument/counters/increments.h instrument/counters/lookups.c instrument/counters/lookups.h \
    instrument/counters/loops.c instrument/counters/loops.h instrument/counters/lower.c \
    instrument/counters/lower.h instrument/counters/selects.c instrument/counters/selects.h \
    opt/journal.c opt/journal.h opt/summary.c opt/summary.h \
    opt/annotate/annotate.c opt/annotate/annotate.h opt/annotate/binding.c opt/annotate/binding.h \
    opt/annotate/contexts.c opt/annotate/contexts.h opt/annotate/entries.c opt/annotate/entries.h \
    opt/annotate/expectations.c opt/annotate/expectations.h opt/annotate/guesses.c \
    opt/annotate/guesses.h opt/annotate/instances.h opt/annotate/likely_targets.c \
    opt/annotate/likely_targets.h opt/annotate/renaming.c opt/annotate/renaming.h \
    opt/annotate/renumbering.c opt/annotate/renumbering.h opt/annotate/values.c \
    opt/annotate/values.h opt/annotate/weights.c opt/annotate/weights.h \
    opt/transform/branchless.c opt/transform/branchless.h opt/transform/byte_class.c \
    opt/transform/byte_class.h opt/transform/guards.c opt/transform/guards.h \
    opt/transform/imported_tables.c opt/transform/imported_tables.h opt/transform/layout.c \
    opt/transform/layout.h opt/transform/loop_plan.c opt/transform/loop_plan.h \
    opt/transform/loop_prefix.c opt/transform/loop_prefix.h opt/transform/rotate.c \
    opt/transform/rotate.h opt/transform/scan.c opt/transform/scan.h opt/transform/scan_loop.c \
    opt/transform/scan_loop.h opt/transform/scan_rewrite.c opt/transform/scan_rewrite.h \
    opt/transform/scan_stores.c opt/transform/scan_stores.h opt/transform/scan_tests.c \
    opt/transform/scan_tests.h opt/transform/scan_unrolled.c opt/transform/scan_unrolled.h \
    opt/transform/scan_weights.c opt/transform/scan_weights.h opt/transform/switches.c \
    opt/transform/switches.h opt/transform/threading.c opt/transform/threading.h \
    opt/transform/trip.c opt/transform/trip.h opt/transform/trip_replay.c \
    opt/transform/trip_replay.h \
    plugin/options.c plugin/options.h plugin/passes.c plugin/passes.h plugin/register.cpp
lib_edgewise_plugin_so_CPPFLAGS = $(AM_CPPFLAGS) -isystem $(LLVM_INCLUDEDIR)
lib_edgewise_plugin_so_CXXFLAGS = $(LLVM_CXXFLAGS) -fPIC -fvisibility=hidden -Wall -Wextra $(WERROR) -g0
lib_edgewise_plugin_so_LDFLAGS = $(AM_LDFLAGS) -shared -Wl,-z,defs -Wl,--exclude-libs,ALL
lib_edgewise_plugin_so_LDADD = $(LDADD) $(LLVM_LIBS)

# The runtime is one object with its own zlib, and all names but runtime/exports are local to
# it. Clang builds it, for preserve_most, and without the user's flags: it must call nothing.
# Its large variables, and zlib's code, get sections that go after the program's own, so that a
# short run touches few pages.
RUNTIME_CFLAGS = -std=c11 -Os -fPIC -fvisibility=hidden -fno-builtin -fno-stack-protector \
    -U_FORTIFY_SOURCE -mno-red-zone -mgeneral-regs-only -DXXH_VECTOR=XXH_SCALAR -DXXH_SIZE_OPT=2 \
    -fno-zero-initialized-in-bss -ffunction-sections $(WARNINGS)
RUNTIME_SECTIONS = --rename-section .text=.edgewise_zlib --rename-section .bss.edgewise=.edgewise_bss
runtime_inputs = $(runtime_sources) $(runtime_headers) runtime/exports base/bytes.h base/hash.h \
    base/os/path.h base/varint.h profdata/abi/checksum.h profdata/abi/dump.h profdata/abi/layout.h profdata/abi/pool.h \
    profdata/abi/samples.h profdata/abi/tests.h
LINK_RUNTIME = $(MKDIR_P) $(@D) && \
    $(LLVM_BINDIR)/clang $(AM_CPPFLAGS) $(RUNTIME_CFLAGS) $(1) -r -nostdlib \
        -o $@.tmp $(runtime_sources:%=$(srcdir)/%) $(2) && \
    $(LLVM_BINDIR)/llvm-objcopy --keep-global-symbols=$(srcdir)/runtime/exports $(RUNTIME_SECTIONS) \
        $@.tmp $@ && rm $@.tmp
lib/edgewise/runtime.o: $(runtime_inputs)
	$(AM_V_GEN)$(call LINK_RUNTIME,,$(STATIC_ZLIB))

# What -fedgewise-heap and -fedgewise-huge-text link into a program. One object without the marks of
# control-flow protection would take them from the whole program.
MEMORY_MARKS = $(if $(filter x86_64,$(shell uname -m)),-fcf-protection,-mbranch-protection=standard)
memory_objects = $(memory_modules:%=lib/edgewise/%.o)
$(memory_objects): lib/edgewise/%.o: runtime/memory/%.c $(memory_headers) profdata/abi/heap_record.h
	$(AM_V_CC)$(MKDIR_P) $(@D) && \
	    $(LLVM_BINDIR)/clang $(AM_CPPFLAGS) -std=c11 -O2 -fPIE -fno-builtin -fexceptions $(MEMORY_MARKS) $(WARNINGS) -c $< -o $@

if WITH_AARCH64
support_DATA += lib/edgewise/runtime-aarch64.o
lib/edgewise/runtime-aarch64.o: $(runtime_inputs)
	$(AM_V_GEN)$(call LINK_RUNTIME,--target=aarch64-linux-gnu -mno-outline-atomics -fuse-ld=lld,$(AARCH64_ZLIB))
endif

lib/edgewise/include/edgewise.h: runtime/edgewise.h
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cp $(srcdir)/runtime/edgewise.h $@
$(hook_copies): lib/edgewise/include/%: runtime/hooks/%
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cp $< $@
endif

include tests/Makefile.am
