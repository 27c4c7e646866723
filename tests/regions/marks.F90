! As marks.c, through the module or, if RESULTS names their type, through the externals.
program marks
#ifndef RESULTS
  use ezpm_regions
#endif
  implicit none
#ifdef RESULTS
  RESULTS, external :: ezpm_region_begin, ezpm_region_end
#endif
  character(len=300) :: padded = 'sweep'
  integer :: right(4), wrong(2)

  right(1) = ezpm_region_begin('solve')
  call touch(1000)
  right(2) = ezpm_region_begin(padded)
  call touch(2000)
  right(3) = ezpm_region_end('sweep')
  right(4) = ezpm_region_end('solve  ')
  wrong(1) = ezpm_region_begin('   ')
  wrong(2) = ezpm_region_end('never')
  print '(i0,2(1x,i0))', sum(abs(right)), wrong
end program
