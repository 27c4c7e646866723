! Named regions for Fortran, with checked arguments. See ezpm_region_begin(3).
! There is no code here, so a program needs only this module's .mod file and -lezpm-regions.
module ezpm_regions
  use, intrinsic :: iso_c_binding, only: c_int
  implicit none
  private

  public :: ezpm_region_begin, ezpm_region_end

  ! Without the underscore that compilers add, the plain names would reach the C functions.
  interface ezpm_region_begin
    function ezpm_f_region_begin(name)
      import :: c_int
      implicit none
      character(len=*), intent(in) :: name
      integer(c_int) :: ezpm_f_region_begin
    end function
  end interface

  interface ezpm_region_end
    function ezpm_f_region_end(name)
      import :: c_int
      implicit none
      character(len=*), intent(in) :: name
      integer(c_int) :: ezpm_f_region_end
    end function
  end interface
end module ezpm_regions
