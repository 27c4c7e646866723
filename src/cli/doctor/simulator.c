/* The simulator's known work, which doctor counts by running itself under it. */
#include "cli/doctor/doctor.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/installed.h"
#include "cli/simulate/simulation.h"

/* Null if the simulated doctor printed nothing of use. */
static json_t *simulate_doctor(void)
{
	char *const command[] = {(char *)ez_own_path(), "doctor", "--json", NULL};
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) != 0)
		return NULL;
	const pid_t child = fork();
	if (child == 0) {
		dup2(ends[1], STDOUT_FILENO);
		_exit(ez_exec_simulated(&(struct ez_simulation){0}, command));
	}
	close(ends[1]);
	FILE *output = ez_need(fdopen(ends[0], "r"));
	json_t *facts = json_loadf(output, 0, NULL);
	fclose(output);
	if (child > 0)
		waitpid(child, NULL, 0);
	return facts;
}

json_t *ez_examine_simulator(void)
{
	if (ez_is_simulated())
		return json_pack("{s:n, s:o}", "missing", "known_work",
				 ez_measure_simulated_work());

	const char *obstacle = ez_simulator_obstacle();
	json_auto_t *facts = obstacle ? NULL : simulate_doctor();
	json_t *simulator = json_incref(json_object_get(facts, "simulator"));
	return simulator ? simulator : json_pack("{s:s?, s:[]}", "missing", obstacle, "known_work");
}
