dnl The simulator is a Valgrind tool. PKG_CONFIG_PATH chooses among Valgrinds.
AC_ARG_ENABLE([simulator],
	[AS_HELP_STRING([--disable-simulator], [leave out the simulator (default: build it if Valgrind is there)])])
AC_CHECK_TOOL([PKG_CONFIG], [pkg-config], [false])
AS_CASE([$host_cpu], [x86_64], [VALGRIND_ARCH=amd64], [aarch64], [VALGRIND_ARCH=arm64], [VALGRIND_ARCH=])
ez_platform=$VALGRIND_ARCH-linux

dnl Folders are as the target sees them. Some versions of pkg-config would put the sysroot first.
ez_valgrind_variable() { (unset PKG_CONFIG_SYSROOT_DIR; $PKG_CONFIG --variable="$1" valgrind); }
ez_valgrind_dir=
AS_IF([$PKG_CONFIG --atleast-version=3.16 valgrind 2>/dev/null], [
	ez_valgrind_libdir=$PKG_CONFIG_SYSROOT_DIR$(ez_valgrind_variable libdir)/valgrind
	for ez_dir in "$(ez_valgrind_variable libdir)" "$(ez_valgrind_variable prefix)/libexec"; do
		AS_IF([test -f "$PKG_CONFIG_SYSROOT_DIR$ez_dir/valgrind/vgpreload_core-$ez_platform.so"],
			[ez_valgrind_dir=$ez_dir/valgrind])
	done])

AS_IF([test "$enable_simulator" = no], [ez_build_simulator="no, disabled"],
	[test "$ez_build_cli" != yes], [ez_build_simulator="no, needs the ezpm command"],
	[test -z "$VALGRIND_ARCH"], [ez_build_simulator="no, needs x86-64 or arm64"],
	[test -z "$ez_valgrind_dir" || test ! -f "$ez_valgrind_libdir/libcoregrind-$ez_platform.a"],
	[ez_build_simulator="no, install valgrind (3.16 or later, with its static libraries) and pkg-config"],
	[ez_build_simulator=yes
	VALGRIND_CFLAGS="-isystem $PKG_CONFIG_SYSROOT_DIR$(ez_valgrind_variable includedir) -DVGO_linux=1 \
-DVGA_$VALGRIND_ARCH=1 -DVGP_${VALGRIND_ARCH}_linux=1 -DVGPV_${VALGRIND_ARCH}_linux_vanilla=1"
	VALGRIND_LIBS="-Wl,-Ttext-segment=$(ez_valgrind_variable valt_load_address) \
-L$ez_valgrind_libdir -lcoregrind-$ez_platform -lvex-$ez_platform -lgcc"
	AS_IF([test -f "$ez_valgrind_libdir/libgcc-sup-$ez_platform.a"],
		[VALGRIND_LIBS="$VALGRIND_LIBS -lgcc-sup-$ez_platform"])
	AC_DEFINE([HAVE_SIMULATOR], [1], [Define if the simulator is built.])
	AC_DEFINE_UNQUOTED([EZ_VALGRIND_PLATFORM], ["$ez_platform"], [Valgrind's name for this platform.])
	AC_DEFINE_UNQUOTED([EZ_VALGRIND_DIR], ["$ez_valgrind_dir"], [The folder of Valgrind's vgpreload_core.])])
AS_IF([test "$enable_simulator" = yes && test "$ez_build_simulator" != yes],
	[AC_MSG_ERROR([--enable-simulator: $ez_build_simulator])])
AC_SUBST([VALGRIND_ARCH])
AC_SUBST([VALGRIND_CFLAGS])
AC_SUBST([VALGRIND_LIBS])
AM_CONDITIONAL([BUILD_SIMULATOR], [test "$ez_build_simulator" = yes])
EZ_SUMMARY([ezpm simulate], [$ez_build_simulator])
