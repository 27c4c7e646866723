/* Two ways to sum the columns of a matrix, and what each costs on this machine. */
#include <ezpm_diag.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 2048

enum {
	BY_TRANSPOSE,
	IN_PLACE,
	WAYS
};

struct event {
	const char *name, *label;
	bool is_time;
};

static const struct event hardware[] = {{"CPU_CYCLES", "cycles", false},
					{"INSTRUCTIONS_RETIRED", "instructions", false},
					{"L1D_MISSES", "L1 cache misses", false},
					{"LLC_MISSES", "last cache misses", false},
					{NULL, NULL, false}};
static const struct event accounts[] = {{"task-clock", "CPU time", true},
					{"page-faults", "page faults", false},
					{NULL, NULL, false}};

static const struct event *chosen[EZPM_MAX_EVENTS];
static int ids[EZPM_MAX_EVENTS], chosen_count;

static double matrix[SIDE][SIDE], transpose[SIDE][SIDE], sums[WAYS][SIDE];

static void sum_by_transpose(double *sum)
{
	for (int row = 0; row < SIDE; row++)
		for (int column = 0; column < SIDE; column++)
			transpose[column][row] = matrix[row][column];
	for (int column = 0; column < SIDE; column++)
		for (int row = 0; row < SIDE; row++)
			sum[column] += transpose[column][row];
}

static void sum_in_place(double *sum)
{
	for (int row = 0; row < SIDE; row++)
		for (int column = 0; column < SIDE; column++)
			sum[column] += matrix[row][column];
}

static void check(int status)
{
	if (status < 0) {
		fprintf(stderr, "demo: %s\n", ezpm_last_error());
		exit(1);
	}
}

/* Adds the event if the machine has it, and a counter to spare for it. */
static int choose(const struct event *event)
{
	ids[chosen_count] = ezpm_lookup(event->name);
	if (ids[chosen_count] < 0)
		return ids[chosen_count];

	int status = ezpm_set_events(ids, chosen_count + 1);
	if (status == 0)
		chosen[chosen_count++] = event;
	return status;
}

/* printf groups digits only in some locales. */
static void print_count(const struct event *event, unsigned long count)
{
	char text[32], *start = text + sizeof(text) - 1;

	if (event->is_time) {
		printf(" %14.1f ms", (double)count / 1e6);
		return;
	}
	*start = '\0';
	for (int digits = 0; digits == 0 || count > 0; digits++, count /= 10) {
		if (digits > 0 && digits % 3 == 0)
			*--start = ',';
		*--start = (char)('0' + count % 10);
	}
	printf(" %17s", start);
}

/* Breaks the text at blanks, into lines that fit a terminal. */
static void print_wrapped(char *text)
{
	size_t column = 0;

	for (const char *word = strtok(text, " "); word; word = strtok(NULL, " ")) {
		if (column > 0 && column + strlen(word) > 76) {
			putchar('\n');
			column = 0;
		}
		column += (size_t)printf(column > 0 ? " %s" : "  %s", word);
	}
	putchar('\n');
}

int main(void)
{
	static void (*const ways[WAYS])(double *) = {sum_by_transpose, sum_in_place};
	unsigned long counts[WAYS][EZPM_MAX_EVENTS];
	char why_not[1024] = "";

	check(ezpm_initialize());
	for (const struct event *event = hardware; event->name; event++)
		if (choose(event) < 0 && !why_not[0])
			snprintf(why_not, sizeof(why_not), "%s", ezpm_last_error());
	int hardware_count = chosen_count;
	for (const struct event *event = accounts; event->name; event++)
		choose(event); /* a simulation has none of these */

	for (int row = 0; row < SIDE; row++)
		for (int column = 0; column < SIDE; column++)
			matrix[row][column] = row ^ column;
	memset(sums, 0, sizeof(sums));

	for (int way = 0; way < WAYS; way++) {
		check(ezpm_begin());
		ways[way](sums[way]);
		check(ezpm_end(counts[way]));
	}

	for (int column = 0; column < SIDE; column++)
		if (sums[BY_TRANSPOSE][column] != sums[IN_PLACE][column]) {
			fprintf(stderr, "demo: the two ways disagree in column %d\n", column);
			return 1;
		}

	printf("Two ways to sum the columns of a %zu MiB matrix:\n\n", sizeof(matrix) >> 20);
	printf("%-18s %17s %17s\n", "", "by its transpose", "in place");
	for (int i = 0; i < chosen_count; i++) {
		printf("%-18s", chosen[i]->label);
		for (int way = 0; way < WAYS; way++)
			print_count(chosen[i], counts[way][i]);
		putchar('\n');
	}
	if (hardware_count == 0) {
		puts("\nCycles, instructions and cache misses cannot be counted here:");
		print_wrapped(why_not);
	}
	return ezpm_finalize();
}
