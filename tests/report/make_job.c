/*
 * make-job FOLDER RANKS THREADS: writes the files of a job too large to run here.
 *
 * It has 20 regions, four events and 128 ranks to a host. In region R (from 0) each thread has 10
 * intervals and 1,000,000 * (R + 1) of each event, but twice the instructions. The exceptions:
 * rank 777 takes twice the cycles and time in region 3, and in region 7 they grow with the rank.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#define REGIONS 20

static void write_tally(FILE *out, long rank, long ranks, int region)
{
	const long usual = 100000L * (region + 1);
	long time = usual;
	if (region == 3 && rank == 777)
		time *= 2;
	if (region == 7)
		time += usual * rank / ranks;
	const long each[] = {time, 2 * usual, time, usual};
	fprintf(out, "%s\n{\"site\":%d,\"intervals\":10,\"exact\":[", region ? "," : "", region);
	for (int i = 0; i < 4; i++)
		fprintf(out, "%s[%d,%ld,%ld,%ld]", i ? "," : "", i, 10 * each[i], each[i] - 1,
			each[i] + 1);
	fputs("]}", out);
}

static void write_rank(FILE *out, long rank, long ranks, long threads)
{
	fprintf(out,
		"{\"format\":\"ezpm-record\",\"version\":1,\n\"id\":\"%ld\",\"job\":\"made\","
		"\"job_certain\":true,\"launch\":\"%ld\",\"rank\":%ld,\"ranks\":%ld,\n"
		"\"host\":\"node%ld\",\"pid\":%ld,\"parent\":1,\"program\":\"/opt/made\",\n"
		"\"started\":1767225600,\"written\":1767225700,\"finished\":true,"
		"\"caller_depth\":0,\"unrecorded\":0,\n\"threads\":[",
		rank, rank, rank, ranks, rank / 128, 1000 + rank % 128);
	for (long thread = 0; thread < threads; thread++) {
		fprintf(out, "%s\n{\"thread\":%ld,\"tid\":1,\"shared_by\":1,\"tallies\":[",
			thread ? "," : "", thread);
		for (int region = 0; region < REGIONS; region++)
			write_tally(out, rank, ranks, region);
		fputs("]}", out);
	}
	fputs("],\n\"modules\":[{\"path\":\"/opt/made\",\"build_id\":\"ab\"}],\n\"sites\":[", out);
	for (int region = 0; region < REGIONS; region++)
		fprintf(out, "%s\n[[0,%d,\"step%d\",16]]", region ? "," : "", 4096 + 64 * region,
			region);
	fputs("],\n\"events\":[\n"
	      "{\"name\":\"cycles\",\"node_wide\":false,\"meaning\":\"cycles\"},\n"
	      "{\"name\":\"instructions\",\"node_wide\":false,\"meaning\":\"instructions\"},\n"
	      "{\"name\":\"task-clock\",\"unit\":\"ns\",\"node_wide\":false},\n"
	      "{\"name\":\"net::eth0.bytes-sent\",\"unit\":\"bytes\",\"node_wide\":true}],\n",
	      out);
}

int main(int argc, char **argv)
{
	if (argc != 4) {
		fputs("usage: make-job FOLDER RANKS THREADS\n", stderr);
		return 2;
	}
	const long ranks = strtol(argv[2], NULL, 10), threads = strtol(argv[3], NULL, 10);
	for (long rank = 0; rank < ranks; rank++) {
		char *text, path[4096];
		size_t size;
		snprintf(path, sizeof(path), "%s/%ld.ezpm", argv[1], rank);
		FILE *memory = open_memstream(&text, &size), *file = fopen(path, "w");
		if (!memory || !file) {
			perror(path);
			exit(1);
		}
		write_rank(memory, rank, ranks, threads);
		fclose(memory);
		fprintf(file, "%s\"crc32\":\"%08x\"}\n", text,
			(uint32_t)crc32_z(0, (const Bytef *)text, size));
		free(text);
		if (fclose(file) != 0) {
			perror(path);
			return 1;
		}
	}
	return 0;
}
