#include "record/recorder/state.h"

struct rec_threads *rec_threads;
REC_THREAD_LOCAL struct rec_state *rec_self;
