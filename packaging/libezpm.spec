# rpmbuild -tb libezpm-VERSION.tar.gz, with --without pcp where PCP is not wanted.
%bcond_without pcp

Name:           libezpm
Version:        1.2.0
Release:        1%{?dist}
Summary:        Library with which a thread counts its own hardware events
License:        MIT
Source0:        %{name}-%{version}.tar.gz
ExclusiveArch:  x86_64 aarch64 ppc64le

BuildRequires:  elfutils-devel
BuildRequires:  gcc
BuildRequires:  gcc-gfortran
BuildRequires:  jansson-devel
BuildRequires:  libpfm-devel
BuildRequires:  libsmartcols-devel
BuildRequires:  make
BuildRequires:  zlib-devel
%ifnarch ppc64le
BuildRequires:  pkgconf-pkg-config
BuildRequires:  valgrind-devel
BuildRequires:  /usr/include/valgrind/pub_tool_tooliface.h
%endif
%if %{with pcp}
BuildRequires:  pcp-libs-devel
%endif

%description
With six calls, a C or Fortran program counts the cycles, floating-point
operations or cache misses of a piece of its own code.

%package regions
Summary:        Marks for the regions of a program that ezpm measures

%description regions
A program names its regions with two calls, or with LIKWID's markers. The
marks do nothing until the program runs under the ezpm command.

%package plugins
Summary:        Events of input, output, network and energy for libezpm

%description plugins
These plug-ins let libezpm count bytes read and written, network traffic and
energy beside the CPU's events.

%package devel
Summary:        Headers and manual for counting hardware events with libezpm
Requires:       %{name}%{?_isa} = %{version}-%{release}
Requires:       %{name}-regions%{?_isa} = %{version}-%{release}

%description devel
This package has libezpm's headers, Fortran modules, static libraries and manual.

%package -n ezpm
Summary:        Measure and compare the hardware events of programs
Recommends:     %{name}-plugins%{?_isa} = %{version}-%{release}
Recommends:     ezpm-simulator%{?_isa} = %{version}-%{release}

%description -n ezpm
The ezpm command tells what a machine can count, measures a program region by
region across threads and MPI ranks, and compares two sets of runs.

%ifnarch ppc64le
%package -n ezpm-simulator
Summary:        Simulated CPU on which ezpm counts with no PMU
# The program is linked with Valgrind's core.
License:        GPL-2.0-or-later
Requires:       ezpm%{?_isa} = %{version}-%{release}
Requires:       valgrind

%description -n ezpm-simulator
With this Valgrind tool, "ezpm simulate" and "ezpm measure --simulate" count
FLOPs, instructions, loads and stores on machines that have no counters.
%endif

%if %{with pcp}
%package -n ezpm-pcp
Summary:        Live totals from ezpm for Performance Co-Pilot
Requires:       ezpm%{?_isa} = %{version}-%{release}

%description -n ezpm-pcp
With this package, "ezpm record --pcp" publishes the totals of a running
program as PCP metrics.
%endif

%prep
%setup -q

%build
%configure --enable-tools --enable-fortran --docdir=%{_docdir}/%{name}-devel \
	--with-pcp=%{?with_pcp:yes}%{!?with_pcp:no}
%make_build

%install
%make_install
find %{buildroot} -name '*.la' -delete

# The whole suite needs MPI, several compilers and downloads.
%check
examples/demo

%files
%license LICENSE
%{_libdir}/libezpm.so.1*

%files regions
%license LICENSE
%{_libdir}/libezpm-likwid.so.1*
%{_libdir}/libezpm-regions.so.1*

%files plugins
%license LICENSE
%dir %{_libdir}/ezpm
%{_libdir}/ezpm/sources

%files devel
%{_includedir}/*
%{_libdir}/cmake/ezpm
%{_libdir}/lib*.a
%{_libdir}/lib*.so
%{_libdir}/pkgconfig/*.pc
%{_datadir}/modulefiles/*
%{_docdir}/%{name}-devel
%{_mandir}/man[3-7]/*

%files -n ezpm
%license LICENSE
%{_bindir}/ezpm
%dir %{_libdir}/ezpm
%{_libdir}/ezpm/recorder.so
%dir %{_datadir}/ezpm
%{_datadir}/bash-completion/completions/ezpm
%{_mandir}/man1/*

%ifnarch ppc64le
%files -n ezpm-simulator
%{_libdir}/ezpm/ezpm-*-linux
%endif

%if %{with pcp}
%files -n ezpm-pcp
%{_libdir}/ezpm/recorder-pcp.so
%endif
