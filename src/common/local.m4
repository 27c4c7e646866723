dnl Source lines in ezpm report, if libdw is there. dwarf_get_units came with elfutils 0.171.
AC_CHECK_HEADER([elfutils/libdwfl.h], [AC_CHECK_LIB([dw], [dwarf_get_units], [:])])
AS_IF([test "x$ac_cv_lib_dw_dwarf_get_units" = xyes],
	[ez_source_lines=yes
	 AC_DEFINE([HAVE_LIBDW], [1], [Define if libdw is there to find source lines.])],
	[ez_source_lines="no, install libdw-dev (elfutils-devel)"])
AM_CONDITIONAL([HAVE_LIBDW], [test "$ez_source_lines" = yes])
EZ_SUMMARY([source lines in reports], [$ez_source_lines])
