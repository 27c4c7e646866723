dnl The ezpm command, if its two libraries are there.
AC_ARG_ENABLE([tools], [AS_HELP_STRING([--disable-tools], [build only the libraries, and no ezpm command])])
ez_cli_lacks=
AC_CHECK_HEADER([libsmartcols/libsmartcols.h], [AC_CHECK_LIB([smartcols], [scols_new_table], [:])])
AS_IF([test "x$ac_cv_lib_smartcols_scols_new_table" != xyes],
	[ez_cli_lacks="libsmartcols-dev (libsmartcols-devel)"])
AC_CHECK_HEADER([jansson.h], [AC_CHECK_LIB([jansson], [json_pack], [:])])
AS_IF([test "x$ac_cv_lib_jansson_json_pack" != xyes],
	[ez_cli_lacks="${ez_cli_lacks:+$ez_cli_lacks and }libjansson-dev (jansson-devel)"])

AS_IF([test "$enable_tools" = no], [ez_build_cli="no, disabled"],
	[test -z "$ez_cli_lacks"], [ez_build_cli=yes],
	[test "$enable_tools" = yes], [AC_MSG_ERROR([the ezpm command needs $ez_cli_lacks])],
	[ez_build_cli="no, install $ez_cli_lacks"])
AM_CONDITIONAL([BUILD_CLI], [test "$ez_build_cli" = yes])
EZ_SUMMARY([ezpm command], [$ez_build_cli])
