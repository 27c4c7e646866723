! LIKWID's marker calls for Fortran, over libezpm's named regions. See ezpm-likwid(7).
! There is no code here, so a program needs only this module's .mod file and -lezpm-likwid.
module likwid
  implicit none

  interface
    subroutine likwid_markerInit()
    end subroutine

    subroutine likwid_markerThreadInit()
    end subroutine

    subroutine likwid_markerNextGroup()
    end subroutine

    subroutine likwid_markerClose()
    end subroutine

    subroutine likwid_markerWriteFile(markerfile)
      implicit none
      character(len=*), intent(in) :: markerfile
    end subroutine

    subroutine likwid_markerRegisterRegion(regionTag)
      implicit none
      character(len=*), intent(in) :: regionTag
    end subroutine

    subroutine likwid_markerStartRegion(regionTag)
      implicit none
      character(len=*), intent(in) :: regionTag
    end subroutine

    subroutine likwid_markerStopRegion(regionTag)
      implicit none
      character(len=*), intent(in) :: regionTag
    end subroutine

    subroutine likwid_markerResetRegion(regionTag)
      implicit none
      character(len=*), intent(in) :: regionTag
    end subroutine

    subroutine likwid_markerGetRegion(regionTag, nr_events, events, time, count)
      implicit none
      character(len=*), intent(in) :: regionTag
      integer :: nr_events, count
      double precision :: events(*), time
    end subroutine
  end interface
end module likwid
