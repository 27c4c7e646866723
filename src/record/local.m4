dnl ezpm record needs shared libraries; its --pcp needs PCP's libpcp_mmv.
AS_IF([test "$ez_build_cli" != yes], [ez_build_record="no, needs the ezpm command"],
	[test "$enable_shared" != yes], [ez_build_record="no, leave out --disable-shared"],
	[ez_build_record=yes
	AC_DEFINE([HAVE_RECORD], [1], [Define if ezpm has the record subcommand.])])
AM_CONDITIONAL([BUILD_RECORD], [test "$ez_build_record" = yes])
EZ_SUMMARY([ezpm record, measure], [$ez_build_record])

AC_ARG_WITH([pcp],
	[AS_HELP_STRING([--without-pcp], [leave out ezpm record --pcp (default: build it if PCP is there)])],
	[], [with_pcp=check])
AS_IF([test "$with_pcp" = no || test "$ez_build_record" != yes], [ez_build_pcp=no], [
	AC_CHECK_HEADER([pcp/mmv_stats.h], [AC_CHECK_LIB([pcp_mmv], [mmv_stats2_init], [:], [], [-lpcp])],
		[], [#include <pcp/pmapi.h>])
	AS_IF([test "x$ac_cv_lib_pcp_mmv_mmv_stats2_init" = xyes], [ez_build_pcp=yes],
		[ez_build_pcp="no, install libpcp-mmv1-dev libpcp3-dev (pcp-libs-devel)"])])
AS_IF([test "$with_pcp" = yes && test "$ez_build_pcp" != yes],
	[AC_MSG_ERROR([--with-pcp needs ezpm record, libpcp-mmv1-dev and libpcp3-dev])])
AM_CONDITIONAL([BUILD_PCP], [test "$ez_build_pcp" = yes])
EZ_SUMMARY([ezpm record --pcp], [$ez_build_pcp])
