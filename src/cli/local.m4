dnl The ezpm command, if its libraries are there.
AC_ARG_ENABLE([tools], [AS_HELP_STRING([--disable-tools], [build only the libraries, and no ezpm command])])

dnl EZ_CLI_NEEDS(HEADER, LIBRARY, FUNCTION, PACKAGES)
ez_cli_lacks=
AC_DEFUN([EZ_CLI_NEEDS], [AC_CHECK_HEADER([$1], [AC_CHECK_LIB([$2], [$3], [:])])
	AS_IF([test "x$ac_cv_lib_$2_$3" != xyes], [ez_cli_lacks="${ez_cli_lacks:+$ez_cli_lacks and }$4"])])
EZ_CLI_NEEDS([libsmartcols/libsmartcols.h], [smartcols], [scols_new_table], [libsmartcols-dev (libsmartcols-devel)])
EZ_CLI_NEEDS([jansson.h], [jansson], [json_pack], [libjansson-dev (jansson-devel)])
EZ_CLI_NEEDS([elfutils/libdwfl.h], [dw], [dwarf_get_units], [libdw-dev (elfutils-devel)])
EZ_CLI_NEEDS([zlib.h], [z], [crc32_z], [zlib1g-dev (zlib-devel)])

AS_IF([test "$enable_tools" = no], [ez_build_cli="no, disabled"],
	[test -z "$ez_cli_lacks"], [ez_build_cli=yes],
	[test "$enable_tools" = yes], [AC_MSG_ERROR([the ezpm command needs $ez_cli_lacks])],
	[ez_build_cli="no, install $ez_cli_lacks"])
AM_CONDITIONAL([BUILD_CLI], [test "$ez_build_cli" = yes])
EZ_SUMMARY([ezpm command], [$ez_build_cli])
