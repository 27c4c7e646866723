cmake_minimum_required(VERSION 3.19)
project(uses_ezpm C Fortran)

find_package(ezpm 99 QUIET)
if(ezpm_FOUND)
  message(FATAL_ERROR "libezpm ${ezpm_VERSION} passes for version 99")
endif()
find_package(ezpm 1.0 REQUIRED)
find_package(ezpm 1.0...<99 REQUIRED)

add_library(work OBJECT ../fortran/work.c)

add_executable(in_c program.c)
target_link_libraries(in_c PRIVATE work ezpm::ezpm)

add_executable(marks ../regions/marks.c ../regions/touch.c)
target_link_libraries(marks PRIVATE ezpm::regions)

add_executable(in_fortran ../fortran/module.f90 ${ezpm_FORTRAN_MODULE_SOURCE})
target_link_libraries(in_fortran PRIVATE work ezpm::ezpm)
