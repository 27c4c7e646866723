! As markers.c.
program markers
  use likwid
  implicit none
  character(len=20) :: second = 'second'
  integer :: event_count = 4, calls = -1, round
  double precision :: events(4) = 0, seconds = -1

  call likwid_markerInit()
  call likwid_markerThreadInit()
  call likwid_markerRegisterRegion('first')
  do round = 1, 3
    call likwid_markerStartRegion('first')
    call touch(500)
    call likwid_markerStartRegion(second)
    call touch(1000)
    call likwid_markerStopRegion('first')
    call touch(2000)
    call likwid_markerStopRegion('second')
    if (round == 1) call likwid_markerResetRegion('first')
    call likwid_markerNextGroup()
  end do
  call likwid_markerGetRegion('first', event_count, events, seconds, calls)
  print '(i0,3(1x,i0))', event_count, calls, nint(events(1) / 1000), merge(1, 0, seconds > 0)
  call likwid_markerWriteFile('markers.txt')
  call likwid_markerClose()
end program
