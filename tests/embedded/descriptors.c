/* The program closes the library's descriptors, and puts files of its own in their places. */
#include <pthread.h>
#include <sys/socket.h>

#include "embedded/sources.h"

static const char *name;
static unsigned long count;
static int lowest; /* above the test's own */
static struct decoy decoy;

static void check_lost(int result)
{
	CHECK_FAILS(result, EZPM_ERR_SYSTEM, "closed or replaced a descriptor");
}

static void check_recovers(void)
{
	CHECK_OK(ezpm_begin());
	CHECK_OK(ezpm_end(&count));
}

static int our_descriptor(void)
{
	for (int fd = lowest; fd <= HIGHEST_DESCRIPTOR; fd++)
		if (fcntl(fd, F_GETFD) >= 0)
			return fd;
	FAIL("%s holds no descriptor", name);
}

static void low_numbers_are_left_to_the_program(void)
{
	CHECK(our_descriptor() > lowest + 16);
}

static void closed_in_an_interval(void)
{
	CHECK_OK(ezpm_begin());
	CHECK_OK(close(our_descriptor()));
	check_lost(ezpm_end(&count));
	CHECK(count == EZPM_NO_COUNT);
	check_recovers();
}

static void replaced_before_begin(void)
{
	CHECK_EQUAL(place_decoy(&decoy, lowest), 1);
	check_lost(ezpm_begin());
	CHECK_FAILS(ezpm_end(&count), EZPM_ERR_NOT_COUNTING, "closed or replaced a descriptor");
	check_recovers();
	check_decoy(&decoy);
}

static void replaced_in_an_interval(void)
{
	CHECK_OK(ezpm_begin());
	CHECK_EQUAL(place_decoy(&decoy, lowest), 1);
	check_lost(ezpm_end(&count));
	check_recovers();
	check_decoy(&decoy);
}

static void replaced_before_finalize(void)
{
	CHECK_EQUAL(place_decoy(&decoy, lowest), 1);
	CHECK_OK(ezpm_finalize());
	check_decoy(&decoy);
}

static void check_decoy_in_child(void)
{
	check_decoy(&decoy);
	check_recovers();
}

static void replaced_before_a_fork(void)
{
	CHECK_EQUAL(place_decoy(&decoy, lowest), 1);
	in_child(check_decoy_in_child);
}

/* A socket would take what is sent, and the very same file would give a count. */
static void replaced_by_their_like(void)
{
	int pair[2];
	char byte;

	CHECK_OK(socketpair(AF_UNIX, SOCK_DGRAM, 0, pair));
	const int likes[] = {pair[0], open("/proc/thread-self/io", O_RDONLY)};
	lowest = likes[1] + 1;
	for (size_t i = 0; i < LENGTH(likes); i++) {
		int fd = our_descriptor();

		CHECK_EQUAL(dup2(likes[i], fd), fd);
		check_lost(ezpm_begin());
		check_recovers();
		CHECK_OK(close(fd));
	}
	CHECK_EQUAL(recv(pair[1], &byte, 1, MSG_DONTWAIT), -1);
}

static void *count_and_wait(void *barrier)
{
	CHECK_OK(ezpm_initialize());
	CHECK_OK(SET_EVENTS(name));
	pthread_barrier_wait(barrier);
	pthread_barrier_wait(barrier);
	check_recovers();
	return NULL;
}

static void taken_by_another_thread(void)
{
	int fd = our_descriptor();
	pthread_barrier_t barrier;
	pthread_t thread;

	CHECK_OK(close(fd));
	CHECK_OK(pthread_barrier_init(&barrier, NULL, 2));
	CHECK_OK(pthread_create(&thread, NULL, count_and_wait, &barrier));
	pthread_barrier_wait(&barrier);
	CHECK_EQUAL(our_descriptor(), fd);
	check_lost(ezpm_begin());
	check_recovers();
	pthread_barrier_wait(&barrier);
	CHECK_OK(pthread_join(thread, NULL));
}

static void (*body)(void);

static void run_body(void)
{
	alarm(60);
	make_decoy(&decoy);
	lowest = decoy.ends[1] + 1;
	for (int fd = lowest; fd <= HIGHEST_DESCRIPTOR; fd++)
		close(fd);
	CHECK_OK(SET_EVENTS(name));
	body();
}

static void write_file(const char *path, const char *text)
{
	FILE *file = fopen(path, "w");

	CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

int main(void)
{
	static const char *const names[] = {"perf::page-faults", "io::bytes-written",
					    "net::lo.bytes-sent", "energy::core"};
	static void (*const bodies[])(void) = {low_numbers_are_left_to_the_program,
					       closed_in_an_interval,
					       replaced_before_begin,
					       replaced_in_an_interval,
					       replaced_before_finalize,
					       replaced_before_a_fork,
					       replaced_by_their_like,
					       taken_by_another_thread};
	char folder[] = "/tmp/ezpm-test-XXXXXX", command[64];

	use_built_plugins();
	require_perf();
	CHECK(mkdtemp(folder) && chdir(folder) == 0);
	CHECK(mkdir("powercap", 0700) == 0 && mkdir("powercap/intel-rapl:0", 0700) == 0);
	write_file("powercap/intel-rapl:0/name", "core");
	write_file("powercap/intel-rapl:0/energy_uj", "5");
	write_file("powercap/intel-rapl:0/max_energy_range_uj", "900000000000");
	for (size_t n = 0; n < LENGTH(names); n++)
		for (size_t b = 0; b < LENGTH(bodies); b++) {
			name = names[n];
			body = bodies[b];
			printf("%s, case %zu\n", name, b);
			in_child(run_body);
		}
	snprintf(command, sizeof(command), "rm -r %s", folder);
	return system(command);
}
