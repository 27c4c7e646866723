dnl The ezpm command, if its two libraries are there.
ez_lacks=
AC_CHECK_HEADER([libsmartcols/libsmartcols.h], [AC_CHECK_LIB([smartcols], [scols_new_table], [:])])
AS_IF([test "x$ac_cv_lib_smartcols_scols_new_table" != xyes], [ez_lacks=" libsmartcols-dev"])
AC_CHECK_HEADER([jansson.h], [AC_CHECK_LIB([jansson], [json_pack], [:])])
AS_IF([test "x$ac_cv_lib_jansson_json_pack" != xyes], [ez_lacks="$ez_lacks libjansson-dev"])

AS_IF([test -z "$ez_lacks"], [ez_build_cli=yes], [ez_build_cli="no, install$ez_lacks"])
AM_CONDITIONAL([BUILD_CLI], [test "$ez_build_cli" = yes])
EZ_SUMMARY([ezpm command], [$ez_build_cli])
