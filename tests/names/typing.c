/* Names as people type them, through the public calls. With an argument, in a Turkish locale. */
#include <ctype.h>
#include <errno.h>
#include <locale.h>

#include "support/check.h"

/* Each has an i, whose capital is another letter in Turkish. */
static const char *const spellings[][3] = {
	{"minor-faults", "MINOR-FAULTS", " \tMinor-Faults\r\n"},
	{"alignment-faults:u", "ALIGNMENT-FAULTS:U", "Alignment-faults:u\n"},
	{"perf::minor-faults", "PERF::MINOR-FAULTS", "perf::Minor-faults        "},
	{"perf_count_sw_page_faults_min", "PERF_COUNT_SW_PAGE_FAULTS_MIN",
	 "\nperf_count_SW_page_faults_MIN"},
	{"software/config=0x02,name=i/", "SOFTWARE/CONFIG=0X02,NAME=I/",
	 " software/config=0X02,name=i/ "},
};
static size_t first;

static void every_spelling_gives_one_id(void)
{
	int small_i = tolower('I');

	for (size_t name = 0; name < LENGTH(spellings); name++) {
		errno = ERANGE;
		int id = ezpm_lookup(spellings[name][first]);

		CHECK(id > 0);
		CHECK_EQUAL(errno, ERANGE);
		for (size_t other = 0; other < LENGTH(spellings[name]); other++)
			CHECK_EQUAL(ezpm_lookup(spellings[name][other]), id);
	}
	CHECK_EQUAL(ezpm_lookup("perf::mInor-fault"), EZPM_ERR_UNKNOWN_EVENT);
	CHECK_CONTAINS(ezpm_last_error(), "is perf::MINOR-FAULTS");
	CHECK(uselocale(NULL) == LC_GLOBAL_LOCALE);
	CHECK_EQUAL(tolower('I'), small_i);
}

static void the_limit_is_on_the_name_without_its_blanks(void)
{
	char name[2048];

	snprintf(name, sizeof(name), "  software/config=%01007d/%500s", 2, "");
	CHECK(ezpm_lookup(name) > 0);
	snprintf(name, sizeof(name), "software/config=%01008d/", 2);
	CHECK_EQUAL(strlen(name), 1025);
	CHECK_EQUAL(ezpm_lookup(name), EZPM_ERR_ARGUMENT);
	CHECK_EQUAL(ezpm_lookup(" \r\n"), EZPM_ERR_ARGUMENT);
}

static void a_list_is_named_as_the_cause(void)
{
	static const char *const lists[] = {
		"cycles,instructions",	 "perf::cycles,perf::instructions",
		"cycles,perf::cycles",	 "cycles, io::bytes-read",
		"cycles;io::bytes-read", "absent::one,absent::two",
	};

	for (size_t i = 0; i < LENGTH(lists); i++) {
		CHECK_EQUAL(ezpm_lookup(lists[i]), EZPM_ERR_UNKNOWN_EVENT);
		CHECK_CONTAINS(ezpm_last_error(), "look up each event by itself");
	}
}

static void the_message_has_a_command_to_paste(void)
{
	static const char *const cases[][2] = {
		{"FLOPS_DP", "ezpm explain FLOPS_DP"},
		{"it's$(bad)", "ezpm explain 'it'\\''s$(bad)'"},
		{"--cycles", "ezpm explain -- --cycles"},
		{"none/a=1,b=2/", "ezpm explain 'none/a=1,b=2/'"},
	};
	char too_long[600] = "";

	for (size_t i = 0; i < LENGTH(cases); i++) {
		CHECK_EQUAL(ezpm_lookup(cases[i][0]), EZPM_ERR_UNKNOWN_EVENT);
		CHECK_CONTAINS(ezpm_last_error(), cases[i][1]);
		CHECK_EQUAL(strcmp(strstr(ezpm_last_error(), "ezpm explain"), cases[i][1]), 0);
	}
	memset(too_long, '\'', sizeof(too_long) - 1);
	CHECK_EQUAL(ezpm_lookup(too_long), EZPM_ERR_UNKNOWN_EVENT);
	CHECK_CONTAINS(ezpm_last_error(), "ezpm explain EVENT...");
}

int main(int argc, char **argv)
{
	if (argc > 1) {
		CHECK(setlocale(LC_ALL, argv[1]));
		CHECK(tolower('I') != 'i');
	}
	require_perf();
	/* Only a name's first spelling reaches the resolvers. */
	for (first = 0; first < LENGTH(spellings[0]); first++)
		in_child(every_spelling_gives_one_id);
	the_limit_is_on_the_name_without_its_blanks();
	a_list_is_named_as_the_cause();
	the_message_has_a_command_to_paste();
	return 0;
}
