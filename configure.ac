AC_PREREQ([2.69])
AC_INIT([libezpm], m4_esyscmd_s([sed -n 's/^.define EZPM_VERSION "\(.*\)"/\1/p' include/ezpm.h]))
AC_CONFIG_SRCDIR([include/ezpm.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.13 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

dnl EZ_SUMMARY(PART, ANSWER) adds a line to what configure prints last.
AC_DEFUN([EZ_SUMMARY], [ez_summary="$ez_summary
$(printf '  %-24s %s' "$1" "$2")"])

AC_PROG_CC
AM_PROG_AR
LT_INIT

AS_CASE([$host_os], [linux*], [], [AC_MSG_ERROR([libezpm needs Linux, for perf_event])])
AC_CHECK_SIZEOF([unsigned long])
AS_IF([test "$ac_cv_sizeof_unsigned_long" -lt 8],
	[AC_MSG_ERROR([libezpm needs a 64-bit target: a count is an unsigned long])])

dnl For the libraries that a library needs, a cross linker ignores -L and looks for -rpath in its sysroot.
for ez_flag in $LDFLAGS; do
	AS_CASE([$ez_flag], [-L/*], [LDFLAGS="$LDFLAGS -Wl,-rpath-link,${ez_flag@%:@-L}"])
done

m4_define([ez_no_libpfm], [AC_MSG_ERROR([libpfm4 is missing. Install libpfm4-dev (Debian, Ubuntu)
or libpfm-devel (Fedora, RHEL, SUSE), or name its folders in CPPFLAGS and LDFLAGS.])])
AC_CHECK_HEADER([perfmon/pfmlib.h], [], [ez_no_libpfm])
AC_CHECK_LIB([pfm], [pfm_get_os_event_encoding], [:], [ez_no_libpfm])

dnl All of this is in libc itself from glibc 2.34 on.
ez_saved_libs=$LIBS
LIBS=
AC_SEARCH_LIBS([dlsym], [dl])
AC_SUBST([EZ_DL_LIBS], [$LIBS])
AC_SEARCH_LIBS([pthread_key_create], [pthread])
AC_SUBST([EZ_LIBS], ["-lpfm $LIBS"])
LIBS=$ez_saved_libs

dnl For programs that run from the build tree, with no wrapper script around them.
AC_SUBST([TEST_LDFLAGS], ['$(AM_LDFLAGS) -no-install'])

AS_IF([test "$prefix" = NONE], [ez_prefix=$ac_default_prefix], [ez_prefix=$prefix])
EZ_SUMMARY([prefix], [$ez_prefix])
EZ_SUMMARY([libraries], [shared $enable_shared, static $enable_static])
AS_CASE([$host_cpu], [x86_64 | aarch64], [ez_user_reads=yes], [ez_user_reads="no, read() serves"])
EZ_SUMMARY([user-space reads], [$ez_user_reads])

dnl Each optional part looks for what it needs.
m4_include([fortran/local.m4])
m4_include([src/cli/local.m4])
m4_include([src/record/local.m4])
m4_include([src/simulator/local.m4])
m4_include([tests/bench/local.m4])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
AS_ECHO(["
$PACKAGE_STRING$ez_summary
"])
