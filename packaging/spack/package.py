"""A recipe for Spack 1.0 and later. docs/installing.md shows how to use it."""

import os
from typing import List

from spack_repo.builtin.build_systems.autotools import AutotoolsPackage

from spack.package import *


class Libezpm(AutotoolsPackage):
    """With six calls, a thread counts its own hardware events. The ezpm
    command measures programs region by region, and compares runs."""

    # Spack takes the tarball from the current folder, or from a mirror.
    url = f"file://{os.getcwd()}/libezpm-1.2.0.tar.gz"
    manual_download = True

    license("MIT")

    version("1.2.0")

    variant("fortran", default=True, description="Compile the Fortran modules")
    variant("tools", default=True, description="Build the ezpm command")
    variant("simulator", default=True, when="+tools", description="Count with no PMU")

    requires("platform=linux", msg="libezpm counts through Linux's perf_event")
    conflicts("%gcc@:7")

    depends_on("c", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("libpfm4@4.10.1:")

    with when("+tools"):
        depends_on("elfutils@0.171:")
        depends_on("jansson")
        depends_on("util-linux")  # for libsmartcols
        depends_on("zlib-api")

    with when("+simulator"):
        depends_on("pkgconfig", type="build")
        depends_on("valgrind@3.19:")

    def configure_args(self) -> List[str]:
        libpfm = self.spec["libpfm4"].prefix
        return [
            # Named here, libpfm4's folder also reaches the installed pkg-config file.
            f"LDFLAGS=-L{libpfm.lib} -Wl,-rpath,{libpfm.lib}",
            "--without-pcp",
            *self.enable_or_disable("fortran"),
            *self.enable_or_disable("tools"),
            *self.enable_or_disable("simulator"),
        ]
