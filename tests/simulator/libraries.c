/* Prints the counts of real library code, to be compared between a PMU and the simulator. */
#include <math.h>
#include <zlib.h>

#include "support/check.h"

#define N 192
#define COUNT 20000

/* OpenBLAS's run-time package has no header. */
void dgemm_(const char *transpose_a, const char *transpose_b, const int *m, const int *n,
	    const int *k, const double *alpha, const double *a, const int *lda, const double *b,
	    const int *ldb, const double *beta, double *c, const int *ldc);
void sgemm_(const char *transpose_a, const char *transpose_b, const int *m, const int *n,
	    const int *k, const float *alpha, const float *a, const int *lda, const float *b,
	    const int *ldb, const float *beta, float *c, const int *ldc);

static unsigned char text[10 * COUNT], copy[sizeof(text)];
static volatile double result;

static void run_dgemm(void)
{
	static double a[N * N], c[N * N];
	const int n = N;

	dgemm_("N", "N", &n, &n, &n, &(double){1}, a, &n, a, &n, &(double){0}, c, &n);
}

static void run_sgemm(void)
{
	static float a[N * N], c[N * N];
	const int n = N;

	sgemm_("N", "T", &n, &n, &n, &(float){1}, a, &n, a, &n, &(float){0}, c, &n);
}

static void run_libm(void)
{
	for (int i = 1; i < COUNT; i++) {
		double x = i / 1000.0;

		result = exp(x) + sin(x) + pow(x, 1.5) + atan(x) + log(x) + cosf((float)x);
	}
}

static int compare(const void *a, const void *b)
{
	return memcmp(a, b, 10);
}

static void run_qsort(void)
{
	memcpy(copy, text, sizeof(text));
	qsort(copy, COUNT, 10, compare);
}

static void run_memcpy(void)
{
	/* Or the compiler puts its own code in the place of the library's. */
	void *(*volatile copy_bytes)(void *, const void *, size_t) = memcpy;

	for (size_t i = 0; i < COUNT; i++)
		copy_bytes(copy + i % 64, text + i, i % 1500);
}

static void run_zlib(void)
{
	CHECK_OK(compress(copy, &(uLongf){sizeof(copy)}, text, sizeof(text) / 2));
}

static void run_nothing(void)
{
}

static void count(void (*volatile run)(void), unsigned long *counts)
{
	/* The first run also starts the library. */
	for (int turn = 0; turn < 2; turn++) {
		CHECK_OK(ezpm_begin());
		run();
		/* ezpm_end does more after the thread has left its CPU, so it always does. */
		usleep(1000);
		CHECK_OK(ezpm_end(counts));
	}
}

int main(void)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} works[] = {{"dgemm", run_dgemm}, {"sgemm", run_sgemm},   {"libm", run_libm},
		     {"qsort", run_qsort}, {"memcpy", run_memcpy}, {"zlib", run_zlib}};
	/* Each row fits a PMU's counters. */
	static const char *const passes[][6] = {
		{"FP_OPS_DOUBLE", "INSTRUCTIONS_RETIRED", "LOADS_RETIRED", "STORES_RETIRED"},
		{"FP_OPS_SINGLE", "BRANCHES_RETIRED", "PAPI_BR_CN", "PAPI_BR_NTK"},
	};
	unsigned long counts[EZPM_MAX_EVENTS], empty[EZPM_MAX_EVENTS];

	for (size_t i = 0, seed = 1; i < sizeof(text); i++) {
		seed = seed * 6364136223846793005U + 1;
		text[i] = (unsigned char)('a' + (seed >> 60));
	}
	CHECK_OK(ezpm_initialize());
	for (size_t work = 0; work < LENGTH(works); work++) {
		for (size_t pass = 0; pass < LENGTH(passes); pass++) {
			CHECK_OK(set_named_events(passes[pass]));
			/* A PMU and the simulator are read by different code, which is left out. */
			count(run_nothing, empty);
			count(works[work].run, counts);
			for (size_t event = 0; passes[pass][event]; event++)
				printf("%s %s %lu\n", works[work].name, passes[pass][event],
				       counts[event] - empty[event]);
		}
	}
	return 0;
}
