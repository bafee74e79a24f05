AC_INIT([loopscope], [1.0.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_SRCDIR([src/cli/main.c])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AC_REQUIRE_AUX_FILE([tap-driver.sh])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
AC_PROG_LN_S
PKG_INSTALLDIR

PKG_CHECK_MODULES([UV], [libuv >= 1.43])
PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.72])
PKG_CHECK_MODULES([VIEWER], [ncursesw jansson zlib])
PKG_CHECK_MODULES([JANSSON], [jansson])
AC_SEARCH_LIBS([sem_init], [pthread])
AC_CHECK_FUNC([dlsym], [], [DL_LIBS=-ldl])
AC_SUBST([DL_LIBS])

AC_ARG_ENABLE([probe],
  [AS_HELP_STRING([--disable-probe], [build a loopscope that only opens recordings, as any Unix can])])
AS_IF([test "$enable_probe" != no], [
  PKG_CHECK_MODULES([DW], [libdw], [], [probe_lacks="libdw"])
  AC_CHECK_HEADER([sys/epoll.h], [], [probe_lacks="Linux"])
  AC_CHECK_HEADER([gnu/libc-version.h], [], [probe_lacks="glibc"])
  AS_IF([test -z "$probe_lacks"], [enable_probe=yes],
    [test "$enable_probe" = yes], [AC_MSG_ERROR([the probe needs $probe_lacks])],
    [enable_probe=no
     AC_MSG_WARN([the probe needs $probe_lacks, so this loopscope will only open recordings])])])
AS_IF([test "$enable_probe" = yes], [has_probe=1], [has_probe=0 with_node_headers=no])
AC_DEFINE_UNQUOTED([HAVE_PROBE], [$has_probe])
AM_CONDITIONAL([HAVE_PROBE], [test "$has_probe" = 1])

# The probe's hooks call many small functions, each in a file of its own.
AC_MSG_CHECKING([whether $CC can optimize as it links])
usual_flags=$CFLAGS
CFLAGS="$CFLAGS -flto=auto -Werror"
AC_LINK_IFELSE([AC_LANG_PROGRAM()], [LTO_CFLAGS=-flto=auto])
CFLAGS=$usual_flags
AC_MSG_RESULT([${LTO_CFLAGS:-no}])
AC_SUBST([LTO_CFLAGS])

# What a program on the engine is compiled with, so that its calls and lines can be followed.
AC_SUBST([WATCHABLE_CFLAGS], ["-g -finstrument-functions -fno-inline -fno-optimize-sibling-calls"])

AC_ARG_WITH([node-headers],
  [AS_HELP_STRING([--with-node-headers=DIR],
    [the folder of node_api.h (default: beside node); without it only C programs can be watched])])
AC_MSG_CHECKING([for Node's headers])
AS_CASE([$with_node_headers],
  [no], [],
  [''|yes], [
    node_prefix=$(node -p 'path.resolve(process.execPath, "../..")' 2>/dev/null)
    for folder in "$node_prefix/include/node" /usr/include/node /usr/local/include/node; do
      AS_IF([test -z "$NODE_HEADERS" && test -f "$folder/node_api.h"], [NODE_HEADERS=$folder])
    done],
  [NODE_HEADERS=$with_node_headers])
AC_MSG_RESULT([${NODE_HEADERS:-none}])
AS_IF([test "${with_node_headers:-no}" != no && test ! -f "$NODE_HEADERS/node_api.h"],
  [AC_MSG_ERROR([node_api.h was not found])])
AC_SUBST([NODE_HEADERS])
AM_CONDITIONAL([HAVE_NODE], [test -n "$NODE_HEADERS"])

WARNINGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers], [build with AddressSanitizer and UBSan, for testing])])
AS_IF([test "$enable_sanitizers" = yes], [
  # AddressSanitizer cannot be loaded into a Node that was built without it.
  PROBE_SANITIZERS="-fsanitize=undefined -fno-sanitize-recover=all"
  SANITIZERS="-fsanitize=address $PROBE_SANITIZERS -fno-omit-frame-pointer"])
AC_SUBST([PROBE_SANITIZERS])
AC_SUBST([SANITIZERS])

AC_CONFIG_FILES([Makefile loopscope.pc:src/engine/loopscope.pc.in])
AC_OUTPUT
