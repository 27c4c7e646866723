/*
 * Named regions, which "ezpm record" and "ezpm measure" count. Link with -lezpm-regions.
 * See ezpm_region_begin(3).
 */
#ifndef EZPM_REGION_H
#define EZPM_REGION_H

#include "ezpm.h" /* for the error codes */

/* The most bytes in a name, and the most regions that a thread can have open. */
#define EZPM_REGION_MAX_NAME 256
#define EZPM_REGION_MAX_DEPTH 64

/* Lazy binding would put the dynamic linker's work into the first region. */
#if defined(__has_attribute)
#if __has_attribute(__noplt__)
#define EZPM_BOUND_AT_LOAD_ __attribute__((__noplt__))
#endif
#endif
#ifndef EZPM_BOUND_AT_LOAD_
#define EZPM_BOUND_AT_LOAD_
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Both return 0 or an EZPM_ERR_ code, and always 0 when nothing records. */

/* Opens a region inside those that the calling thread has open. The name is copied. */
EZPM_BOUND_AT_LOAD_ int ezpm_region_begin(const char *name);

/* Closes the thread's innermost region, which must have this name. */
EZPM_BOUND_AT_LOAD_ int ezpm_region_end(const char *name);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && __cplusplus >= 201103L
#include <string.h>

namespace ezpm
{
/* A region that lasts as long as the object. The name may be a temporary. */
class region
{
      public:
	explicit region(const char *name)
	{
		begin(name);
	}

	/* For std::string and its like. */
	template <class String, class = decltype(static_cast<String *>(nullptr)->c_str())>
	explicit region(const String &name)
	{
		begin(name.c_str());
	}

	region(const region &) = delete;
	region &operator=(const region &) = delete;

	~region()
	{
		ezpm_region_end(name_);
	}

      private:
	void begin(const char *name)
	{
		/* An overlong name stays overlong, so that it is refused and not cut short. */
		size_t length = name ? strlen(name) : 0;
		if (length > EZPM_REGION_MAX_NAME)
			length = EZPM_REGION_MAX_NAME + 1;
		if (name)
			memcpy(name_, name, length);
		name_[length] = '\0';
		ezpm_region_begin(name_);
	}

	char name_[EZPM_REGION_MAX_NAME + 2];
};
} // namespace ezpm
#endif

#undef EZPM_BOUND_AT_LOAD_

#endif
