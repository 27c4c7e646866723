/* A module's constructor calls the library, while another thread there waits for the loader. */
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

#include "embedded/sources.h"

#define THREADS 4

static sem_t constructing;
static void (*in_constructor)(void);
static struct puppet *puppet;

void module_loads(void);
void module_loads(void)
{
	sem_post(&constructing);
	usleep(100000); /* the other thread gets as far as the loader's lock */
	CHECK_OK(ezpm_initialize());
	in_constructor();
}

static void *load(void *unused)
{
	(void)unused;
	return load_module();
}

static void beside_a_constructor(void (*body)(void), void (*constructor)(void))
{
	pthread_t thread;

	alarm(60);
	in_constructor = constructor;
	CHECK_OK(pthread_create(&thread, NULL, load, NULL));
	sem_wait(&constructing);
	body();
	CHECK_OK(pthread_join(thread, NULL));
}

static void count(void)
{
	CHECK_OK(choose_every_source());
	check_interval();
}

static void library_loads_a_plug_in(void)
{
	beside_a_constructor(count, count);
}

static void enter_the_loader(void)
{
	CHECK_OK(dlclose(dlopen(NULL, RTLD_NOW)));
}

static void use_puppet(void)
{
	CHECK_OK(SET_EVENTS("puppet::plain"));
	CHECK_OK(ezpm_finalize());
}

static void load_puppet(void)
{
	puppet = take_puppet();
	CHECK(ezpm_lookup("puppet::byte") > 0);
}

static void plug_in_loads_a_library(void)
{
	load_puppet();
	puppet->during_call = puppet->during_read = enter_the_loader;
	beside_a_constructor(use_puppet, count);
}

static void is_told_to_come_later(void)
{
	CHECK_FAILS(ezpm_lookup("puppet::wide"), EZPM_ERR_RESOURCES,
		    "a constructor that dlopen runs");
}

static sem_t inside;

static void announce_and_enter_the_loader(void)
{
	sem_post(&inside);
	enter_the_loader();
}

static void wait_and_ask(void)
{
	sem_wait(&inside);
	is_told_to_come_later();
}

/* The plug-in's calls may not overlap, so one side has to give way. */
static void both_want_one_plug_in(void)
{
	load_puppet();
	puppet->during_call = announce_and_enter_the_loader;
	beside_a_constructor(use_puppet, wait_and_ask);
}

static atomic_int callers;

static void check_alone(void)
{
	CHECK_EQUAL(++callers, 1);
	usleep(500);
	callers--;
}

static void *open_again_and_again(void *unused)
{
	for (int round = 0; round < 10; round++) {
		CHECK_OK(ezpm_initialize());
		CHECK_EQUAL(ezpm_lookup("puppet::none"), EZPM_ERR_UNKNOWN_EVENT);
		use_puppet();
	}
	return unused;
}

static void calls_never_overlap(void)
{
	pthread_t threads[THREADS];

	puppet = take_puppet();
	puppet->during_call = check_alone;
	for (int i = 0; i < THREADS; i++)
		CHECK_OK(pthread_create(&threads[i], NULL, open_again_and_again, NULL));
	for (int i = 0; i < THREADS; i++)
		CHECK_OK(pthread_join(threads[i], NULL));
	CHECK_EQUAL(puppet->open_states, 0);
}

int main(void)
{
	CHECK(!sem_init(&constructing, 0, 0) && !sem_init(&inside, 0, 0));
	use_built_plugins();
	require_perf();
	in_child(library_loads_a_plug_in);
	in_child(plug_in_loads_a_library);
	in_child(both_want_one_plug_in);
	in_child(calls_never_overlap);
	return 0;
}
