AC_PREREQ([2.69])
AC_INIT([Edgewise], [0.1.0], [], [edgewise])
AC_CONFIG_SRCDIR([cfg/graph.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability -Wno-override serial-tests tar-ustar])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
AC_PROG_RANLIB
AC_CHECK_PROGS([HELP2MAN], [help2man])
AS_IF([test -z "$HELP2MAN"], [AC_MSG_ERROR([help2man is missing; on Debian, install help2man])])
AC_CHECK_PROGS([PYTEST], [pytest-3 pytest], [pytest-3])

dnl EW_REQUIRE(HEADER, PACKAGE)
AC_DEFUN([EW_REQUIRE],
  [AC_CHECK_HEADER([$1], [], [AC_MSG_ERROR([$1 is missing; on Debian, install $2])], [ ])])
EW_REQUIRE([zlib.h], [zlib1g-dev])
EW_REQUIRE([libdeflate.h], [libdeflate-dev])
EW_REQUIRE([libelf.h], [libelf-dev])
EW_REQUIRE([md5.h], [libmd-dev])
EW_REQUIRE([utf8proc.h], [libutf8proc-dev])
EW_REQUIRE([xxhash.h], [libxxhash-dev])
EW_REQUIRE([libiberty/demangle.h], [libiberty-dev])
EW_REQUIRE([jansson.h], [libjansson-dev])
AC_LANG_PUSH([C++])
EW_REQUIRE([toml++/toml.h], [libtomlplusplus-dev])
AC_LANG_POP([C++])

AC_ARG_WITH([llvm],
  [AS_HELP_STRING([--with-llvm=LLVM-CONFIG],
    [the LLVM to build for (default: the newest of 19 to 22); --without-llvm builds only the
     commands that read profiles])],
  [], [with_llvm=yes])

AS_IF([test "$with_llvm" != no], [
  AS_IF([test "$with_llvm" != yes], [LLVM_CONFIG=$with_llvm])
  AC_CHECK_PROGS([LLVM_CONFIG],
    [llvm-config-22 llvm-config-21 llvm-config-20 llvm-config-19 llvm-config])
  ew_cure="on Debian, install clang-22, llvm-22-dev and lld-22, or pass --with-llvm=PATH/llvm-config"
  ew_version=$("${LLVM_CONFIG:-false}" --version 2>/dev/null) ||
    AC_MSG_ERROR([no LLVM found; $ew_cure])
  AS_CASE([$ew_version],
    [19.*|20.*|21.*|22.*], [],
    [2?.*|3?.*], [AC_MSG_ERROR([LLVM $ew_version is too new: Edgewise needs 19 to 22; $ew_cure])],
    [AC_MSG_ERROR([LLVM $ew_version is too old: Edgewise needs 19 to 22; $ew_cure])])

  LLVM_BINDIR=$("$LLVM_CONFIG" --bindir)
  LLVM_INCLUDEDIR=$("$LLVM_CONFIG" --includedir)
  LLVM_CXXFLAGS=$("$LLVM_CONFIG" --cxxflags | sed 's/-I/-isystem /g')
  LLVM_LIBS="$("$LLVM_CONFIG" --ldflags) $("$LLVM_CONFIG" --link-shared --libs core)"
  AC_MSG_CHECKING([for the clang of LLVM $ew_version])
  AS_IF([test -x "$LLVM_BINDIR/clang" && test -f "$LLVM_INCLUDEDIR/llvm-c/Core.h"],
    [AC_MSG_RESULT([$LLVM_BINDIR/clang])],
    [AC_MSG_ERROR([LLVM $ew_version lacks its clang or its headers; $ew_cure])])

  EW_REQUIRE([valgrind/helgrind.h], [valgrind])
  STATIC_ZLIB=$("$LLVM_BINDIR/clang" -print-file-name=libz.a)
  AS_IF([test ! -f "$STATIC_ZLIB"],
    [AC_MSG_ERROR([the runtime needs libz.a; on Debian, install zlib1g-dev])])

  AC_MSG_CHECKING([for a libz.a to cross-compile for AArch64 with])
  AARCH64_ZLIB=$("$LLVM_BINDIR/clang" --target=aarch64-linux-gnu -print-file-name=libz.a)
  AS_CASE([$AARCH64_ZLIB], ["$STATIC_ZLIB"], [AARCH64_ZLIB=], [/*aarch64*], [], [AARCH64_ZLIB=])
  AC_MSG_RESULT([${AARCH64_ZLIB:-none}])
])
AM_CONDITIONAL([WITH_LLVM], [test "$with_llvm" != no])
AM_CONDITIONAL([WITH_AARCH64], [test -n "$AARCH64_ZLIB"])
AC_SUBST([AARCH64_ZLIB])
AC_SUBST([LLVM_BINDIR])
AC_SUBST([LLVM_INCLUDEDIR])
AC_SUBST([LLVM_CXXFLAGS])
AC_SUBST([LLVM_LIBS])
AC_SUBST([STATIC_ZLIB])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
