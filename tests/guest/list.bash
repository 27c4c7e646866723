# Every test that runs in a guest. README.md explains the machines.
#   guest_test 'TEST [ARGUMENT...]' CPU[:KERNEL][:OPTION]... [+FILE]...

# Counting
for test in interruptions loops sets threads; do
	guest_test tests/hardware/$test arm64:{6.1,6.12}{,:no-user-access,:nobody} arm64-hybrid:{6.1,6.12}
done
guest_test tests/hardware/kernel_entry arm64:{6.1,6.12}{,:no-user-access,:nobody}
guest_test tests/hardware/long_loop arm64:{6.1,6.12}
guest_test tests/guest/hybrid arm64-hybrid:{6.1,6.12}
guest_test tests/guest/multiplex arm64:{6.1,6.12}{,:no-user-access} arm64-hybrid:{6.1,6.12}
guest_test tests/guest/settings arm64:{6.1,6.12}
guest_test tests/guest/thieves arm64:{6.1,6.12}{,:no-user-access} arm64-hybrid:{6.1,6.12}

# Costs
guest_test tests/bench/limits.sh arm64:{6.1,6.12} +tests/bench/bench
guest_test tests/bench/shared_writes arm64:{6.1,6.12}

# The library's core
guest_test tests/core/accounts arm64:{6.1,6.12}
guest_test tests/core/denied arm64:{6.1,6.12}
guest_test tests/core/warnings arm64:{6.1,6.12}
guest_test tests/sim/user_reads arm64:{6.1,6.12}

# Plug-ins
guest_test tests/plugins/outside arm64:{6.1,6.12}{,:no-user-access} +tests/plugins/puppet.so
guest_test tests/plugins/io arm64:{6.1,6.12}
guest_test tests/plugins/net arm64:{6.1,6.12}
guest_test tests/plugins/guest.sh arm64:{6.1,6.12} +tests/plugins/{puppet.so,sched.so,probe,common.sh}

# Names, and list, explain and check
guest_test tests/names/counts arm64:{6.1,6.12}
guest_test tests/names/emulated arm64{,-hybrid}:{6.1,6.12}
guest_test tests/cli/guest.sh arm64:{6.1,6.12} +tests/cli/{accepted,common.sh}
guest_test tests/cli/guest_tracepoints.sh arm64:{6.1,6.12} +tests/cli/{accepted,common.sh}

# CPU tables, and doctor
guest_test tests/tables/libpfm arm64:{6.1,6.12}
guest_test tests/tables/workloads arm64:{6.1,6.12}
guest_test tests/cli/guest_doctor.sh arm64:{6.1,6.12}{,:no-user-access,:nobody} \
	arm64-hybrid:{6.1,6.12} +tests/cli/{accepted,common.sh}

# Recording
guest_test tests/record/guest.sh arm64:{6.1,6.12} +tests/record/hardware

# Reports

# Regions, measure and diff

# Examples and installation
guest_test tests/examples/guest.sh arm64:{6.1,6.12} +examples/demo
