# The build tree has the shape of an installation, bin/ and lib/edgewise/, so it runs in place.
WARNINGS = -Wall -Wextra -Wshadow $(WERROR)
AM_CPPFLAGS = -I$(srcdir) -D_GNU_SOURCE
AM_CFLAGS = -std=c11 -fPIC -fvisibility=hidden $(WARNINGS)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr
LDADD = libedgewise.a -ldeflate -lelf -liberty -lmd -lutf8proc -lm -lpthread

# Everything that needs no LLVM.
noinst_LIBRARIES = libedgewise.a
libedgewise_a_SOURCES = \
    base/arena.c base/arena.h base/bytes.h base/clock.h base/demangle.c base/demangle.h base/error.c \
    base/error.h base/file.c base/file.h base/hash.h base/heap.c base/heap.h base/lines.c \
    base/lines.h base/map.c base/map.h base/parallel.c base/parallel.h base/path.c base/path.h \
    base/process.c base/process.h base/settings.c base/settings.h base/suggest.c base/suggest.h \
    base/target.c base/target.h base/text.c base/text.h base/varint.h \
    cfg/balance.c cfg/balance.h cfg/counters.c cfg/counters.h cfg/cycles.c cfg/cycles.h \
    cfg/dominators.c cfg/dominators.h cfg/flow.c cfg/flow.h cfg/frequency.c cfg/frequency.h \
    cfg/graph.c cfg/graph.h cfg/infer.c cfg/infer.h cfg/probability.c cfg/probability.h \
    cfg/sets.h cfg/spanning.c cfg/spanning.h cfg/visits.c cfg/visits.h \
    profdata/align.c profdata/align.h profdata/cache.c profdata/cache.h profdata/checksum.h \
    profdata/chunk.c profdata/chunk.h profdata/counts.c profdata/counts.h \
    profdata/digest.c profdata/digest.h profdata/directory.c \
    profdata/directory.h profdata/draft.c profdata/draft.h profdata/dump.h profdata/frame.c \
    profdata/frame.h profdata/function.c profdata/function.h profdata/histogram.c \
    profdata/histogram.h profdata/inputs.c profdata/inputs.h profdata/journal.c \
    profdata/journal.h profdata/landmarks.c profdata/landmarks.h profdata/layout.h \
    profdata/lookup.c profdata/lookup.h profdata/merged.c profdata/merged.h profdata/notes.c \
    profdata/notes.h profdata/object.c profdata/object.h profdata/overlap.c profdata/overlap.h \
    profdata/profile.c profdata/profile.h profdata/raw.c profdata/raw.h profdata/readings.c \
    profdata/readings.h profdata/recipe.c profdata/recipe.h profdata/record.c profdata/record.h \
    profdata/samples.h profdata/save.c profdata/save.h profdata/sum.c profdata/sum.h \
    profdata/summary.c profdata/summary.h \
    profdata/archive.c profdata/archive.h profdata/builds.c profdata/builds.h profdata/loss.c \
    profdata/loss.h profdata/pool.h profdata/pool_view.c profdata/pool_view.h profdata/reset.c \
    profdata/reset.h \
    profdata/gcov/chain.c profdata/gcov/chain.h profdata/gcov/data.c profdata/gcov/data.h \
    profdata/gcov/graph.c profdata/gcov/graph.h profdata/gcov/notes.c profdata/gcov/notes.h \
    profdata/gcov/stream.c profdata/gcov/stream.h profdata/gcov/sum.c profdata/gcov/sum.h \
    profdata/llvm/formats.c profdata/llvm/formats.h profdata/llvm/indexed.c profdata/llvm/profile.c \
    profdata/llvm/profile.h profdata/llvm/raw.c profdata/llvm/text.c profdata/llvm/values.c \
    merge/gcda.c merge/kinds.h merge/llvm.c merge/merge.c merge/merge.h merge/own.c \
    sampled/binary.c sampled/binary.h sampled/estimate.c sampled/estimate.h sampled/perf.c \
    sampled/perf.h sampled/table.c sampled/table.h \
    coverage/diff.c coverage/diff.h coverage/export.c coverage/export.h coverage/gather.c \
    coverage/gather.h coverage/gcc.c coverage/gcc.h coverage/locate.c coverage/locate.h \
    coverage/markers.c coverage/markers.h coverage/model.c coverage/model.h coverage/names.c \
    coverage/names.h coverage/namesakes.c coverage/namesakes.h \
    coverage/own.c coverage/own.h coverage/select.c coverage/select.h \
    coverage/survey.c coverage/survey.h coverage/tally.c coverage/tally.h coverage/tracefile.c \
    coverage/tracefile.h \
    coverage/gcov/json.c coverage/gcov/names.c coverage/gcov/names.h coverage/gcov/print.h \
    coverage/gcov/run.c coverage/gcov/run.h coverage/gcov/session.c coverage/gcov/session.h \
    coverage/gcov/summary.c coverage/gcov/text.c coverage/write/annotated.c \
    coverage/write/changes.c coverage/write/changes.h coverage/write/cobertura.c \
    coverage/write/format.c coverage/write/format.h coverage/write/json.c coverage/write/lcov.c \
    coverage/write/site.c coverage/write/summary.c

# The assembler embeds these, unknown to the dependency tracker.
site_assets = coverage/write/site.css coverage/write/site.js
coverage/write/site.$(OBJEXT): $(site_assets)

bin_PROGRAMS = bin/edgewise bin/edgewise-gcov
bin_edgewise_gcov_SOURCES = \
    cli/gcov/main.c
bin_edgewise_SOURCES = \
    cli/command.c cli/command.h cli/explain.c cli/explanation.c cli/explanation.h cli/export.c \
    cli/import.c cli/journals.c cli/journals.h cli/listing.c cli/listing.h \
    cli/main.c cli/matches.c cli/matches.h \
    cli/merge.c cli/overlap.c cli/report.c cli/reset.c cli/show.c cli/snapshot.c cli/sources.c cli/sources.h \
    cli/pgo/main.c cli/pgo/stage.c cli/pgo/stage.h

# The manual pages are made from each command's --help.
commands = explain export import merge overlap pgo report reset show snapshot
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

EXTRA_DIST = LICENSE docs debian scripts bench/run bench/workloads $(wildcard $(srcdir)/bench/*.py) \
    share/edgewise-cc.1 $(site_assets) runtime/exports $(runtime_sources) $(runtime_headers)

driver_sources = \
    cli/driver/command.c cli/driver/command.h cli/driver/main.c cli/driver/runtime.c \
    cli/driver/runtime.h

runtime_modules = \
    core/baseline core/binary core/claim core/directory core/fold core/lifetime core/origin \
    core/peers core/pool core/rescue core/sandbox core/store core/threads \
    linux/file linux/memory linux/objects linux/process linux/robust linux/tls
runtime_sources = runtime/core/sample.c $(runtime_modules:%=runtime/%.c) runtime/entry.c \
    runtime/linux/libc.c
runtime_headers = $(runtime_modules:%=runtime/%.h) runtime/edgewise.h runtime/linux/syscall.h \
    runtime/linux/text.h

if WITH_LLVM
bin_PROGRAMS += bin/edgewise-cc bin/edgewise-c++
man_MANS = share/edgewise-cc.1
cmakedir = $(bindir)/../lib/cmake/Edgewise
dist_cmake_DATA = share/EdgewiseConfig.cmake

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
support_DATA = lib/edgewise/runtime.o
supportincludedir = $(supportdir)/include
supportinclude_DATA = lib/edgewise/include/edgewise.h
include_HEADERS = runtime/edgewise.h
CLEANFILES += $(support_DATA) $(supportinclude_DATA)

lib_edgewise_plugin_so_SOURCES = \
    ir/blockmap.c ir/blockmap.h ir/diamond.c ir/diamond.h ir/embed.c ir/embed.h ir/estimate.c \
    ir/estimate.h ir/graph.c ir/graph.h ir/host.cpp ir/host.h ir/identity.c ir/identity.h \
    ir/job.h ir/outline.c ir/outline.h ir/pass.h ir/prefix.c ir/prefix.h ir/sites.c ir/sites.h \
    ir/ssa.c ir/ssa.h ir/values.c ir/values.h \
    instrument/access.c instrument/access.h instrument/choose.c instrument/choose.h \
    instrument/code.c instrument/code.h instrument/describe.c instrument/describe.h \
    instrument/effects.c instrument/effects.h instrument/expand.c instrument/expand.h \
    instrument/increments.c instrument/increments.h \
    instrument/lookups.c instrument/lookups.h \
    instrument/landmarks.c instrument/landmarks.h instrument/loops.c instrument/loops.h \
    instrument/lower.c instrument/lower.h instrument/network.c instrument/network.h \
    instrument/numbering.c instrument/numbering.h instrument/probes.c instrument/probes.h \
    instrument/resolvers.c instrument/resolvers.h instrument/sampling.c instrument/sampling.h \
    instrument/selects.c instrument/selects.h instrument/sources.c instrument/sources.h \
    instrument/stacks.c instrument/stacks.h instrument/stops.c instrument/stops.h \
    instrument/watches.c instrument/watches.h \
    opt/annotate.c opt/annotate.h opt/arrange.c opt/arrange.h opt/binding.c opt/binding.h \
    opt/bottoms.c opt/bottoms.h opt/branchless.c opt/branchless.h opt/contexts.c opt/contexts.h \
    opt/exttsp.c opt/exttsp.h opt/instances.h opt/journal.c opt/journal.h opt/layout.c \
    opt/layout.h opt/loops.c opt/loops.h opt/machine.c opt/machine.h opt/match.c opt/match.h \
    opt/paths.c opt/paths.h opt/rotate.c opt/rotate.h opt/summary.c opt/summary.h opt/transfer.c \
    opt/transfer.h opt/values.c opt/values.h opt/weights.c opt/weights.h \
    plugin/passes.c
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
    base/path.h base/varint.h profdata/checksum.h profdata/dump.h profdata/layout.h profdata/pool.h \
    profdata/samples.h
LINK_RUNTIME = $(MKDIR_P) $(@D) && \
    $(LLVM_BINDIR)/clang $(AM_CPPFLAGS) $(RUNTIME_CFLAGS) $(1) -r -nostdlib \
        -o $@.tmp $(runtime_sources:%=$(srcdir)/%) $(2) && \
    $(LLVM_BINDIR)/llvm-objcopy --keep-global-symbols=$(srcdir)/runtime/exports $(RUNTIME_SECTIONS) \
        $@.tmp $@ && rm $@.tmp
lib/edgewise/runtime.o: $(runtime_inputs)
	$(AM_V_GEN)$(call LINK_RUNTIME,,$(STATIC_ZLIB))

if WITH_AARCH64
support_DATA += lib/edgewise/runtime-aarch64.o
lib/edgewise/runtime-aarch64.o: $(runtime_inputs)
	$(AM_V_GEN)$(call LINK_RUNTIME,--target=aarch64-linux-gnu -mno-outline-atomics -fuse-ld=lld,$(AARCH64_ZLIB))
endif

lib/edgewise/include/edgewise.h: runtime/edgewise.h
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cp $(srcdir)/runtime/edgewise.h $@
endif

include tests/Makefile.am
