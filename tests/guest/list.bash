# Every test that runs in a guest. README.md explains the machines.
#   guest_test 'TEST [ARGUMENT...]' CPU[:KERNEL][:OPTION]... [+FILE]...

# Counting
for test in interruptions loops sets threads; do
	guest_test tests/hardware/$test arm64{,:no-user-access,:6.1:nobody} arm64-hybrid{,:6.1} \
		skylake{,:no-user-access,:5.10:nobody:watchdog} zen4:6.1:watchdog zen3:5.10 alderlake
done
guest_test tests/hardware/kernel_entry arm64{,:no-user-access,:nobody,:6.1} \
	skylake{,:no-user-access,:5.10:nobody} zen4{,:6.1:nobody} zen3:5.10
guest_test tests/hardware/long_loop arm64
guest_test tests/guest/settings arm64{,:6.1}
guest_test tests/guest/thieves arm64{,:no-user-access,:6.1} arm64-hybrid{,:6.1} \
	skylake:steady icelake:steady
guest_test tests/guest/multiplex arm64{,:no-user-access,:6.1} arm64-hybrid{,:6.1} skylake:steady
guest_test tests/guest/brief_turns arm64 skylake:steady
guest_test 'tests/guest/migrations 10000' arm64-hybrid alderlake:steady
guest_test 'tests/guest/migrations 500 without-rseq' arm64-hybrid alderlake:steady
guest_test tests/guest/hybrid arm64-hybrid{,:6.1} alderlake:steady
guest_test tests/guest/other_thread alderlake

# True counts on x86
guest_test tests/guest/right_or_refused knightslanding haswell broadwell skylake{,:5.10:nobody} \
	sapphirerapids cloud graniterapids:6.1 alderlake meteorlake:6.1 zen2 zen3:5.10 zen4 zen5
guest_test 'tests/guest/right_or_refused estimates' skylake:steady broadwell
guest_test tests/guest/bad_counters sapphirerapids alderlake lunarlake skylake-no-smt \
	broadwell:no-user-access
guest_test tests/guest/hypervisor cloud cloud-zen4
guest_test tests/guest/hypervisor.sh cloud-zen4
guest_test tests/guest/top_down sapphirerapids
old_programs=(+tests/guest/{two,four}_events)
guest_test 'tests/guest/old_programs.sh both' icelake:steady{,:nobody:watchdog} \
	alderlake zen3:5.10:nobody zen4:watchdog "${old_programs[@]}"
guest_test 'tests/guest/old_programs.sh c' skylake{,:5.10:nobody} broadwell "${old_programs[@]}"
guest_test 'tests/guest/old_programs.sh advice' skylake:watchdog "${old_programs[@]}"
guest_test 'tests/guest/dgemm PAPI_DP_OPS' skylake icelake:steady
guest_test 'tests/guest/dgemm PAPI_FP_OPS' zen3:5.10
guest_test tests/guest/dgemm broadwell zen4:nobody zen5

# Costs
guest_test 'tests/bench/bench instructions' icelake:steady alderlake:steady arm64 arm64-hybrid
guest_test tests/bench/shared_writes arm64 skylake alderlake

# The library's core
guest_test tests/core/accounts arm64:{6.1,6.12}
guest_test tests/core/denied arm64:{6.1,6.12}
for test in fork_handlers mixture destructors; do
	guest_test tests/embedded/$test skylake arm64 +tests/embedded/module.so +src/plugins/{io,net}.so
done
guest_test tests/core/warnings arm64
guest_test tests/sim/user_reads arm64

# Plug-ins
guest_test tests/plugins/outside arm64{,:no-user-access} +tests/plugins/puppet.so
guest_test tests/plugins/io arm64:{6.1,6.12} +tests/plugins/sched.so
guest_test tests/plugins/net arm64
guest_test tests/plugins/guest.sh arm64 +tests/plugins/{puppet.so,sched.so,probe,common.sh}

# Names, and list, explain and check
guest_test tests/names/counts arm64 skylake:5.10
guest_test tests/names/guest.sh skylake alderlake meteorlake:6.1 graniterapids:6.1 cloud zen4:6.1:nobody \
	+tests/names/{per_turn,explain.bash}
guest_test tests/names/emulated arm64{,-hybrid}:{6.1,6.12}
guest_test tests/cli/guest.sh arm64 +tests/cli/{accepted,common.sh}
guest_test tests/cli/guest_tracepoints.sh arm64 +tests/cli/{accepted,common.sh}

# CPU tables, and doctor
guest_test tests/tables/libpfm arm64
guest_test tests/tables/workloads arm64
guest_test tests/cli/guest_doctor.sh arm64{,:no-user-access,:6.1:nobody} \
	arm64-hybrid:{6.1,6.12} +tests/cli/{accepted,common.sh}
guest_test tests/cli/guest_doctor_x86.sh alderlake broadwell cloud{,-zen4} haswell \
	{graniterapids,meteorlake}:6.1 skylake:5.10:nobody:watchdog zen4:6.1:watchdog
guest_test tests/tables/presets skylake icelake:steady alderlake zen3:5.10 zen5
guest_test tests/import_events/guest.sh alderlake:nobody zen3:5.10 +perf \
	+tests/import_events/{lists.tar,spin}

# Reports
guest_test tests/report/guest.sh zen4
guest_test tests/roofline/guest.sh sapphirerapids icelake:steady:watchdog alderlake cloud \
	zen4:watchdog zen5 skylake
guest_test tests/roofline/kernels arm64

# Recording
guest_test tests/record/guest.sh arm64 +tests/record/hardware
guest_test tests/record/guest_costs.sh icelake:steady skylake:5.10:nobody zen4:6.1 +tests/record/hardware
open_mpi=(+{mpirun,/etc/openmpi,/usr/share/openmpi,/usr/lib/x86_64-linux-gnu/openmpi/lib/openmpi3})
guest_test 'tests/record/guest_whole_run.sh r10c0 r20c0 r30c0 r40c0' skylake{,:5.10:nobody} +tests/record/hardware
guest_test tests/record/guest_whole_run.sh alderlake arm64 +tests/record/hardware
guest_test tests/record/guest_heat.sh icelake:steady zen4 +tests/record/heat "${open_mpi[@]}"

# Regions, measure and diff
guest_test tests/measure/guest.sh skylake:nobody:watchdog +tests/measure/{triad,common.bash} +perf
guest_test tests/measure/guest_programs.sh icelake:steady +tests/measure/common.bash \
	+{perf,setarch,gzip,xz,perl,make,/usr/bin/time}

# Examples and installation
guest_test tests/examples/guest.sh arm64 +examples/demo
guest_test tests/examples/first.sh icelake:steady +examples/first

# The simulator
guest_test tests/simulator/against_pmu.sh sapphirerapids +tests/simulator/libraries +valgrind
guest_test tests/simulator/instructions.sh arm64 +tests/simulator/instructions +valgrind
guest_test tests/simulator/messages.sh arm64 +tests/simulator/{common.sh,illegal,processes} +valgrind
guest_test tests/simulator/processes.sh arm64 +tests/simulator/{common.sh,processes} +valgrind
