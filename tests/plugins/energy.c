/* energy:: against a made-up powercap tree, which this build of it reads from ./powercap. */
#include <ftw.h>
#include <sys/stat.h>

#include "plugins/support.h"

#define RANGE 262143328850UL

static void put(const char *zone, const char *attribute, const char *text)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "powercap/%s", zone);
	mkdir(path, 0755);
	snprintf(path, sizeof(path), "powercap/%s/%s", zone, attribute);
	FILE *file = fopen(path, "w");
	CHECK(file);
	fprintf(file, "%s\n", text);
	CHECK_OK(fclose(file));
}

static void put_number(const char *zone, const char *attribute, unsigned long number)
{
	char text[32];

	snprintf(text, sizeof(text), "%lu", number);
	put(zone, attribute, text);
}

static void add_zone(const char *zone, const char *name, unsigned long range)
{
	put(zone, "name", name);
	put_number(zone, "max_energy_range_uj", range);
	put_number(zone, "energy_uj", 0);
}

static void each_zone_has_a_name(void)
{
	static const char *const zones[][3] = {
		{"intel-rapl:0", "package-0", "energy::package-0"},
		{"intel-rapl:0:0", "core", "energy::package-0.core"},
		{"intel-rapl:0:1", "dram", "energy::package-0.dram"},
		{"intel-rapl:1", "package-1", "energy::package-1"},
		{"intel-rapl:1:0", "dram", "energy::package-1.dram"},
		{"intel-rapl:2", "psys", "energy::psys"},
		{"intel-rapl:a", "psys", "energy::psys-1"},
		{"intel-rapl-mmio:0", "package-0", "energy::intel-rapl-mmio.package-0"},
		{"other:0", "big core", "energy::other.big-core"},
	};
	int ids[LENGTH(zones)];
	unsigned long counts[LENGTH(zones)];

	put("intel-rapl", "enabled", "1");
	put("dtpm:0", "name", "no-counter");
	for (size_t index = 0; index < LENGTH(zones); index++)
		add_zone(zones[index][0], zones[index][1], RANGE);
	for (size_t index = 0; index < LENGTH(zones); index++)
		ids[index] = ezpm_lookup(zones[index][2]);
	CHECK_EQUAL(ezpm_lookup("energy::dtpm.no-counter"), EZPM_ERR_UNKNOWN_EVENT);

	CHECK_OK(ezpm_set_events(ids, LENGTH(zones)));
	CHECK_OK(ezpm_begin());
	for (size_t index = 0; index < LENGTH(zones); index++)
		put_number(zones[index][0], "energy_uj", 1000 + index);
	CHECK_OK(ezpm_end(counts));
	for (size_t index = 0; index < LENGTH(zones); index++)
		CHECK_EQUAL(counts[index], 1000 + index);
}

static void wraps_and_bad_readings(void)
{
	unsigned long count;

	CHECK_OK(SET_EVENTS("energy::package-0"));
	CHECK_OK(ezpm_begin());
	put("intel-rapl:0", "energy_uj", "-5");
	CHECK_FAILS(ezpm_end(&count), EZPM_ERR_SYSTEM, "not a number");

	put_number("intel-rapl:0", "energy_uj", RANGE - 99);
	CHECK_OK(ezpm_begin());
	put_number("intel-rapl:0", "energy_uj", 400);
	CHECK_OK(ezpm_end(&count));
	CHECK_EQUAL(count, 500);

	add_zone("intel-rapl:3", "package-3", 10000000); /* 10 J last 10 ms at 1,000 W */
	CHECK_OK(SET_EVENTS("energy::package-3"));
	CHECK_OK(ezpm_begin());
	usleep(11000);
	CHECK_FAILS(ezpm_end(&count), EZPM_ERR_INCOMPLETE, "over 10 ms");
}

static void core_zone_of_amd_is_one_core(void)
{
	unsigned long count;

	put("cpu", "info", "processor\t: 0\nvendor_id\t: AuthenticAMD");
	add_zone("intel-rapl:5", "package-5", RANGE);
	add_zone("intel-rapl:5:0", "core", RANGE);
	CHECK_FAILS(ezpm_lookup("energy::package-5.core"), EZPM_ERR_UNSUPPORTED, "first-core");
	CHECK_OK(SET_EVENTS("energy::package-5.first-core"));
	CHECK_OK(ezpm_begin());
	put_number("intel-rapl:5:0", "energy_uj", 77);
	CHECK_OK(ezpm_end(&count));
	CHECK_EQUAL(count, 77);
}

static void only_root_may_read(void)
{
	add_zone("intel-rapl:4", "package-4", RANGE);
	CHECK_OK(chmod("powercap/intel-rapl:4/energy_uj", 0));
	if (geteuid() == 0)
		CHECK_OK(seteuid(65534));
	CHECK_FAILS(ezpm_lookup("energy::package-4"), EZPM_ERR_PERMISSION, "only root may read");
	CHECK_OK(seteuid(getuid()));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status, (void)kind, (void)place;
	return remove(path);
}

int main(void)
{
	char folder[] = "energy-XXXXXX";

	use_built_plugins();
	umask(022);
	CHECK(mkdtemp(folder));
	CHECK_OK(chmod(folder, 0755));
	CHECK_OK(chdir(folder));
	CHECK_FAILS(ezpm_lookup("energy::package-0"), EZPM_ERR_UNSUPPORTED, "no energy counter");
	CHECK_OK(mkdir("powercap", 0755));
	each_zone_has_a_name();
	wraps_and_bad_readings();
	core_zone_of_amd_is_one_core();
	only_root_may_read();
	CHECK_OK(chdir(".."));
	CHECK_OK(nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
	return 0;
}
