/* Stands in for configure's header, so that the linters see every optional part. */
#define HAVE_PAPI 1
#define HAVE_PCP 1
#define HAVE_RECORD 1
#define HAVE_SIMULATOR 1
#define EZ_VALGRIND_DIR "lint"
#define EZ_VALGRIND_PLATFORM "lint"
