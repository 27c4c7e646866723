/*
 * OpenBLAS's matrix product counts the FLOPs that arithmetic says it has. Given one of PAPI's
 * presets, this also checks that PAPI counts just as many.
 */
#include <papi.h>

#include "support/check.h"

#define N 192L

/* OpenBLAS's run-time package has no header. */
void dgemm_(const char *transpose_a, const char *transpose_b, const int *m, const int *n,
	    const int *k, const double *alpha, const double *a, const int *lda, const double *b,
	    const int *ldb, const double *beta, double *c, const int *ldc);

static double a[N * N], b[N * N], c[N * N];

static void multiply(void)
{
	const int n = N;

	dgemm_("N", "N", &n, &n, &n, &(double){1}, a, &n, b, &n, &(double){0}, c, &n);
}

static long count_with_ezpm(void)
{
	unsigned long count;

	CHECK_OK(ezpm_initialize());
	CHECK_OK(SET_EVENTS("FP_OPS_RETIRED"));
	CHECK_OK(ezpm_begin());
	multiply();
	CHECK_OK(ezpm_end(&count));
	CHECK_OK(ezpm_finalize());
	return (long)count;
}

static long count_with_papi(const char *preset)
{
	int set = PAPI_NULL;
	long long count;

	CHECK_EQUAL(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
	CHECK_OK(PAPI_create_eventset(&set));
	CHECK_OK(PAPI_add_named_event(set, preset));
	CHECK_OK(PAPI_start(set));
	multiply();
	CHECK_OK(PAPI_stop(set, &count));
	return (long)count;
}

int main(int argc, char **argv)
{
	for (long element = 0; element < N * N; element++) {
		a[element] = 2;
		b[element] = 3;
	}
	long flops = count_with_ezpm();

	printf("%ld FLOPs, where 2 n^3 is %ld\n", flops, 2 * N * N * N);
	CHECK_EQUAL(c[N * N - 1], 6 * N);
	/* Scaling by alpha and adding to C take up to two more for each element. */
	CHECK_BETWEEN(flops, 2 * N * N * N, 2 * N * N * N + 2 * N * N);
	if (argc == 2)
		CHECK_EQUAL(count_with_papi(argv[1]), flops);
	return 0;
}
