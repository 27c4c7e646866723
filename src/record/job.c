#include "record/job.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/proc.h"
#include "lib/tool.h"

#define MAX_ANCESTORS 32

static int number_in(const char *variable)
{
	const char *text = getenv(variable);
	uint64_t number;

	if (!text || !ez_take_number(&text, 10, &number) || *text || number > INT_MAX)
		return REC_UNKNOWN;
	return (int)number;
}

static bool take_rank(struct rec_job *job, const char *launcher, const char *rank, const char *size)
{
	job->rank = number_in(rank);
	if (job->rank == REC_UNKNOWN)
		return false;
	job->ranks = size ? number_in(size) : REC_UNKNOWN;
	if (job->ranks <= job->rank)
		job->ranks = REC_UNKNOWN;
	snprintf(job->name, sizeof(job->name), "%s", launcher);
	return true;
}

static bool add_part(struct rec_job *job, const char *part)
{
	size_t length = strlen(job->name);

	if (!part || !*part)
		return false;
	snprintf(job->name + length, sizeof(job->name) - length, "%c%s", job->certain ? '.' : ':',
		 part);
	job->certain = true;
	return true;
}

static bool add_variable(struct rec_job *job, const char *variable)
{
	return add_part(job, getenv(variable));
}

/* Open MPI 4's job number has only 16 random bits. This key has 128, but is a secret. */
static void add_transport_key(struct rec_job *job)
{
	const char *key = getenv("OMPI_MCA_orte_precondition_transports");
	char digest[16];

	if (key) {
		snprintf(digest, sizeof(digest), "%08" PRIx32, (uint32_t)(ez_hash(key) >> 16));
		add_part(job, digest);
	}
}

static int parent_of(int pid)
{
	struct rec_status status;

	return rec_read_status(pid, &status) ? status.parent : 0;
}

/* Hydra puts no job id in the environment, but gives all proxies of a job one mpiexec address. */
static bool add_hydra_address(struct rec_job *job)
{
	int pid = getppid();

	for (int level = 0; level < MAX_ANCESTORS && pid > 0; level++, pid = parent_of(pid)) {
		char words[4096];
		size_t size = rec_read_proc(pid, "cmdline", words, sizeof(words));
		if (!strstr(words, "hydra_pmi_proxy"))
			continue;
		const char *option = words;
		for (const char *word = words; word < words + size; word += strlen(word) + 1) {
			if (strcmp(option, "--control-port") == 0 || strcmp(option, "--pgid") == 0)
				add_part(job, word);
			option = word;
		}
		break;
	}
	return job->certain;
}

static void add_slurm_step(struct rec_job *job)
{
	if (getenv("SLURM_STEP_ID") && add_variable(job, "SLURM_JOB_ID"))
		add_variable(job, "SLURM_STEP_ID");
}

/* Flux numbers jobs by the time since its instance started, so two instances may agree. */
static bool add_flux_job(struct rec_job *job)
{
	if (!getenv("FLUX_JOB_ID"))
		return false;
	strcpy(job->name, "flux");
	add_variable(job, "FLUX_JOB_ID");
	add_variable(job, "SLURM_JOB_ID");
	return true;
}

/* The first of these that is set tells the jobs of a PMI launcher apart. */
static void add_pmi_job(struct rec_job *job)
{
	if (add_variable(job, "I_MPI_HYDRA_UUID") || add_hydra_address(job) ||
	    add_variable(job, "PALS_APID") || add_flux_job(job))
		return;
	/* On Cray, Slurm's PMI_JOBID lacks the step. */
	bool known = add_variable(job, "PMI_JOBID") || add_variable(job, "PMIX_NAMESPACE");
	if (known || (number_in("SLURM_PROCID") == job->rank && !getenv("HYDI_CONTROL_FD")))
		add_slurm_step(job);
}

/* Slurm comes last: another launcher inside its allocation inherits the variables of one task. */
void rec_job_identify(struct rec_job *job, const char *launch)
{
	const char *space = getenv("PMIX_NAMESPACE");
	bool slurm_pmix = space && ez_starts_with(space, "slurm.");

	*job = (struct rec_job){.rank = REC_UNKNOWN, .ranks = REC_UNKNOWN};
	if (take_rank(job, "openmpi", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE")) {
		if (!add_part(job, space))
			add_variable(job, "OMPI_MCA_ess_base_jobid");
		add_transport_key(job);
	} else if (take_rank(job, "pmi", "PMI_RANK", "PMI_SIZE")) {
		add_pmi_job(job);
	} else if (take_rank(job, "pmix", "PMIX_RANK",
			     slurm_pmix ? "SLURM_STEP_NUM_TASKS" : NULL)) {
		add_part(job, space);
	} else if (take_rank(job, "flux", "FLUX_TASK_RANK", "FLUX_JOB_SIZE")) {
		add_flux_job(job);
	} else if (take_rank(job, "pals", "PALS_RANKID", NULL)) {
		add_variable(job, "PALS_APID");
	} else if (getenv("SLURM_STEP_ID") && /* a batch script has a task number too */
		   take_rank(job, "slurm", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS")) {
		add_slurm_step(job);
	} else {
		strcpy(job->name, "run");
		add_part(job, launch);
		return;
	}
	/* A requeued job keeps its numbers. */
	if (job->certain)
		add_variable(job, "SLURM_RESTART_COUNT");
}
