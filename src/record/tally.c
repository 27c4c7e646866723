#include "record/tally.h"

#include <stdlib.h>
#include <string.h>

#include "lib/lock.h"

/* Not the messages: they may hold numbers, and there would be no end of tallies. */
static unsigned key_of(struct rec_outcome outcome)
{
	unsigned own = outcome.failure ? (unsigned)-outcome.failure->code : 0;
	unsigned extras = outcome.extras_failure ? (unsigned)-outcome.extras_failure->code : 0;

	return own << 16 | extras << 8 | outcome.estimated;
}

static struct rec_tally *new_tally(struct rec_recorder *self, const struct rec_site *site,
				   struct rec_outcome outcome)
{
	const struct rec_cause *cause = NULL, *extras_cause = NULL;
	unsigned slots = self->layout->slots;

	if (outcome.failure && !(cause = rec_cause_of(ez_sentence(outcome.failure).text)))
		return NULL;
	if (outcome.extras_failure &&
	    !(extras_cause = rec_cause_of(ez_sentence(outcome.extras_failure).text)))
		return NULL;
	struct rec_tally *tally = calloc(1, sizeof(*tally) + slots * sizeof(tally->sums[0]));
	if (!tally)
		return NULL;
	tally->outcome = key_of(outcome);
	tally->layout = self->layout;
	tally->site = site;
	tally->cause = cause;
	tally->extras_cause = extras_cause;
	tally->estimated = outcome.estimated;
	for (unsigned slot = 0; slot < slots; slot++)
		tally->sums[slot][0].minimum = UINT64_MAX;
	rec_append(&self->totals.tallies, &tally->entry);
	return tally;
}

/* One that a dlclose put out of the buckets. */
static struct rec_tally *old_tally(struct rec_recorder *self, const struct rec_site *site,
				   unsigned key)
{
	REC_EACH (struct rec_tally, tally, &self->totals.tallies) {
		if (!tally->stack && tally->site == site && tally->layout == self->layout &&
		    tally->outcome == key)
			return tally;
	}
	return NULL;
}

static void empty_buckets(struct rec_recorder *self)
{
	memset(self->buckets, 0, sizeof(self->buckets));
	REC_EACH (struct rec_tally, tally, &self->totals.tallies) {
		tally->stack = 0;
	}
}

static struct rec_tally *enter_tally(struct rec_recorder *self, struct rec_outcome outcome)
{
	unsigned unloads = atomic_load(&rec_unloads);

	if (self->unloads != unloads)
		empty_buckets(self);
	self->unloads = unloads;
	if (rec_settings.depth == 0) {
		self->frames[0] = (void *)self->stack;
		self->frame_count = 1;
	}

	const struct rec_site *site = rec_site_at(self->frames, self->frame_count);
	if (!site)
		return NULL;
	struct rec_tally *tally = old_tally(self, site, key_of(outcome));
	if (tally || (tally = new_tally(self, site, outcome))) {
		struct rec_tally **bucket = &self->buckets[rec_bucket(self->stack)];
		tally->stack = self->stack;
		tally->same_bucket = *bucket;
		*bucket = tally;
	}
	return tally;
}

void rec_tally_interval(struct rec_recorder *self, const unsigned long *counts,
			struct rec_outcome outcome)
{
	struct rec_tally *tally = rec_find_tally(self, key_of(outcome));

	if (!tally && self->layout) {
		ez_lock();
		tally = enter_tally(self, outcome);
		ez_unlock();
	}
	if (!tally)
		atomic_fetch_add(&rec_totals.unrecorded, 1);
	else if (outcome.failure)
		rec_add_interval(tally, self->extras.counts, 0, self->extras.counts, 0);
	else
		rec_add_interval(tally, counts, tally->layout->own_slots, self->extras.counts,
				 outcome.extras_failure ? 0 : self->extras.count);
	self->stack = 0;
}
