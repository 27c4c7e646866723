// The guard with a literal, with names that die before it does, and with an exception.
#include <ezpm_region.h>
#include <string>

#include "touch.h"

int main()
{
	ezpm::region solve("solve");
	touch(1000);
	try {
		ezpm::region sweep((std::string("a sweep with a long name, ") + "0").c_str());
		std::string reuses_the_memory(27, 'x');
		touch(2000);
		throw 0;
	} catch (int) {
		ezpm::region handler(std::string("handler"));
		touch(3000);
	}
	ezpm::region overlong(std::string(EZPM_REGION_MAX_NAME + 50, 'x'));
	ezpm::region nameless(nullptr);
}
