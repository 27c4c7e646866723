! A Fortran program as it was written for the Itanium library: it declares the calls itself, and
! ignores every status. Each line has the elements updated, the cycles, FLOPs, loads and stores.
program four_events
  implicit none
  integer(4), external :: ezpm_initialize, ezpm_lookup, ezpm_set_events
  integer(4), external :: ezpm_begin, ezpm_end, ezpm_finalize
  integer, parameter :: longest = 1000000
  character(*), parameter :: names(4) = [character(17) :: 'CPU_OP_CYCLES.ALL', &
    'FP_OPS_RETIRED', 'LOADS_RETIRED', 'STORES_RETIRED']
  ! Volatile, so that each element takes three loads and a store under any optimizer.
  real(8), volatile, save :: total(longest) = 0, factor(longest) = 0, term(longest) = 0
  integer(4) :: events(4), ignored
  integer(8) :: counts(4)
  integer :: place, length

  ignored = ezpm_initialize()
  do place = 1, size(names)
    events(place) = ezpm_lookup(names(place))
  end do
  ignored = ezpm_set_events(events, size(events))
  do length = longest / 10, longest, longest / 10
    ignored = ezpm_begin()
    do place = 1, length
      total(place) = total(place) + factor(place) * term(place)
    end do
    ignored = ezpm_end(counts)
    print '(5(i0, 1x))', length, counts
  end do
  ignored = ezpm_finalize()
end program four_events
