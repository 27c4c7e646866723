#include <math.h>
#include <sys/utsname.h>

#include "bench/bench.h"

const struct contender *const contenders[COLUMNS] = {&ezpm_from_c, &bare_floor, &papi_two_reads,
						     &papi_start_stop};

static bool over_a_limit;

bool is_over_a_limit(void)
{
	return over_a_limit;
}

void print_system(void)
{
	struct utsname system;

	CHECK_OK(uname(&system));
	printf("Linux %s, gcc %s, PAPI %s.\n", system.release, __VERSION__, papi_version());
}

void print_heading(const char *unit, bool with_contenders)
{
	printf("\n| %s | libezpm |", unit);
	if (with_contenders)
		printf(" Bare protocol | PAPI, two reads | PAPI, start and stop |");
	printf("\n|---|--:|%s\n", with_contenders ? "--:|--:|--:|" : "");
}

static void print_cells(const char *work, const double *figures, int count, double limit)
{
	printf("| %s |", work);
	for (int column = 0; column < count; column++)
		if (isnan(figures[column]))
			printf(" |");
		else
			printf(" %.0f |", figures[column]);
	printf("\n");
	if (!isnan(limit) && !(figures[0] <= limit)) {
		printf("Over its limit of %.0f: %s\n", limit, work);
		over_a_limit = true;
	}
}

void print_row(const char *work, const double figures[COLUMNS], double limit)
{
	print_cells(work, figures, COLUMNS, limit);
}

void print_figure(const char *work, double figure, double limit)
{
	print_cells(work, &figure, 1, limit);
}
