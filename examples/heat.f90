! Heat flow along a rod, over MPI ranks and OpenMP threads, with a tree of named regions.
!
!   mpifort -O3 -fopenmp heat.f90 -o heat $(pkg-config --cflags --libs ezpm-regions)
!   OMP_WAIT_POLICY=passive mpirun -n 2 ezpm record --all-threads -e @flops -- ./heat
!   ezpm report
!
! For each cell and step, "diffuse" takes 4 floating-point operations and "cool" takes 1.
program heat
  use, intrinsic :: iso_fortran_env, only: real64
  use mpi
  use ezpm_regions
  implicit none

  integer, parameter :: cells = 48000, steps = 10
  real(real64), allocatable :: old(:), new(:)
  integer :: rank, ranks, provided, step, status

  call mpi_init_thread(mpi_thread_funneled, provided, status)
  call mpi_comm_rank(mpi_comm_world, rank, status)
  call mpi_comm_size(mpi_comm_world, ranks, status)
  allocate (old(0:cells + 1), new(0:cells + 1), source=0.0_real64)
  if (rank == 0) old(cells) = 1000

  status = ezpm_region_begin('solve')
  do step = 1, steps
    call exchange()
    call advance()
  end do
  status = ezpm_region_end('solve')

  print '(a, i0, a, f9.3)', 'rank ', rank, ' holds ', sum(old(1:cells))
  deallocate (old, new)
  call mpi_finalize(status)

contains

  ! The rod is a ring, and each rank needs its neighbours' outermost cells.
  subroutine exchange()
    integer :: left, right

    left = modulo(rank - 1, ranks)
    right = modulo(rank + 1, ranks)
    status = ezpm_region_begin('exchange')
    call mpi_sendrecv(old(cells), 1, mpi_double_precision, right, 0, old(0), 1, &
                      mpi_double_precision, left, 0, mpi_comm_world, mpi_status_ignore, status)
    call mpi_sendrecv(old(1), 1, mpi_double_precision, left, 1, old(cells + 1), 1, &
                      mpi_double_precision, right, 1, mpi_comm_world, mpi_status_ignore, status)
    status = ezpm_region_end('exchange')
  end subroutine

  subroutine advance()
    integer :: i

    status = ezpm_region_begin('advance')

    ! A serial region around a parallel loop: --all-threads counts each thread's share.
    status = ezpm_region_begin('diffuse')
    !$omp parallel do
    do i = 1, cells
      new(i) = 0.25_real64*(old(i - 1) + old(i + 1)) + 0.5_real64*old(i)
    end do
    status = ezpm_region_end('diffuse')

    ! Or each thread marks its own share.
    !$omp parallel private(status)
    status = ezpm_region_begin('cool')
    !$omp do
    do i = 1, cells
      old(i) = 0.999_real64*new(i)
    end do
    !$omp end do nowait
    status = ezpm_region_end('cool')
    !$omp end parallel

    status = ezpm_region_end('advance')
  end subroutine
end program
