# One make run builds everything. Each part adds to these lists in a local.am of its own.
ACLOCAL_AMFLAGS = -I m4

sourcesdir = $(libdir)/ezpm/sources
eventsdir = $(datadir)/ezpm
pkgconfigdir = $(libdir)/pkgconfig

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include -I$(srcdir)/src -I$(srcdir)/tests \
	-DEZ_SOURCE_DIR='"$(sourcesdir)"' -DEZ_EVENT_DIR='"$(eventsdir)"'
AM_CFLAGS = -std=c11 -Wall -Wextra -pthread
AM_LDFLAGS = -Wl,-z,now
ARFLAGS = cr

include_HEADERS = include/ezpm.h include/ezpm_diag.h
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
dist_man_MANS =
dist_doc_DATA = README.md NEWS.md LICENSE
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = docs quickstart tests/support
TESTS =

# Tests link the shared library, as a user's program does.
LDADD = libezpm.la
TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = export srcdir='$(abs_srcdir)' builddir='$(abs_builddir)' CC='$(CC)';

# Cancels make's own rule, which would put a copy of NAME.sh in the place of a folder NAME.
%: %.sh

# A part that needs more than lists names its own targets here.
ALL_LOCAL =
CLEAN_LOCAL =
INSTALL_LOCAL = install-pages
UNINSTALL_LOCAL = uninstall-pages

include tests/guest/local.am
include src/lib/local.am
include src/workloads/local.am
include src/plugins/local.am
include src/simulator/local.am
include src/cli/local.am
include src/report/local.am
include src/roofline/local.am
include src/record/local.am
include fortran/local.am
include src/regions/local.am
include packaging/local.am
include examples/local.am
include man/local.am
include tests/core/local.am
include tests/tables/local.am
include tests/names/local.am
include tests/sim/local.am
include tests/threads/local.am
include tests/embedded/local.am
include tests/hardware/local.am
include tests/bench/local.am
include tests/manual/local.am

# The plug-ins' folder is compiled in, so a new prefix must rebuild what has the old one.
$(libezpm_core_la_OBJECTS) $(ezpm_OBJECTS): sourcesdir.stamp
sourcesdir.stamp: always
	@echo '$(sourcesdir) $(eventsdir)' | cmp -s - $@ || echo '$(sourcesdir) $(eventsdir)' >$@
always:
.PHONY: always
CLEANFILES += sourcesdir.stamp

# Whatever is in docs/ is installed, in a folder of that name so that the README's links hold.
install-pages:
	$(MKDIR_P) '$(DESTDIR)$(docdir)/docs'
	$(INSTALL_DATA) $(srcdir)/docs/* '$(DESTDIR)$(docdir)/docs'
uninstall-pages:
	rm -rf '$(DESTDIR)$(docdir)/docs'
.PHONY: install-pages uninstall-pages

all-local: $(ALL_LOCAL)
clean-local: $(CLEAN_LOCAL)
install-data-hook: $(INSTALL_LOCAL)
uninstall-local: $(UNINSTALL_LOCAL)
