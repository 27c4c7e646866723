/* The tutorial's program: the covariances of 64 sensors, from a table of their readings. */
#include <ezpm_region.h>
#include <stdio.h>
#include <stdlib.h>

#define SENSORS 64

static double cov[SENSORS][SENSORS];

static void fill(int rows, double data[][SENSORS])
{
	for (int r = 0; r < rows; r++)
		for (int i = 0; i < SENSORS; i++)
			data[r][i] = (r + i) % 17;
}

static void center(int rows, double data[][SENSORS])
{
	double sum[SENSORS] = {0};

	for (int r = 0; r < rows; r++)
		for (int i = 0; i < SENSORS; i++)
			sum[i] += data[r][i];
	for (int r = 0; r < rows; r++)
		for (int i = 0; i < SENSORS; i++)
			data[r][i] -= sum[i] / rows;
}

static void multiply(int rows, double data[][SENSORS])
{
	for (int i = 0; i < SENSORS; i++)
		for (int j = 0; j < SENSORS; j++)
			for (int r = 0; r < rows; r++)
				cov[i][j] += data[r][i] * data[r][j];
}

int main(int argc, char **argv)
{
	int rows = argc == 2 ? atoi(argv[1]) : 0;
	if (rows < 2) {
		fprintf(stderr, "usage: covariance ROWS, with at least 2 rows\n");
		return 2;
	}
	double(*data)[SENSORS] = calloc((size_t)rows, sizeof *data);
	if (!data) {
		perror("covariance");
		return 1;
	}

	ezpm_region_begin("fill");
	fill(rows, data);
	ezpm_region_end("fill");

	ezpm_region_begin("center");
	center(rows, data);
	ezpm_region_end("center");

	ezpm_region_begin("multiply");
	multiply(rows, data);
	ezpm_region_end("multiply");

	printf("covariance of sensors 0 and 1: %f\n", cov[0][1] / (rows - 1));
	free(data);
	return 0;
}
