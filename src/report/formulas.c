#include "report/formulas.h"

#include "common/lists.h"

enum term {
	DIVIDEND = 1 << 0,
	DIVISOR = 1 << 1,
	SECOND_DIVISOR = 1 << 2
};

struct formula {
	const struct ez_measure *measure;
	size_t term_count;
	unsigned *terms; /* by a measure's number, as comparing names for each file is slow */
	bool applies;	 /* to the file */
};

struct ez_formulas {
	const struct ez_measures *measures;
	struct ez_measure *const *events;
	size_t count;
	struct formula *all;
};

struct ez_formulas *ez_formulas_new(struct ez_measures *measures)
{
	struct ez_formulas *formulas = EZ_ZEROED(1, struct ez_formulas);
	formulas->measures = measures;
	for (size_t i = 0; i < ez_ratio_count(); i++)
		EZ_APPEND(formulas->all, formulas->count)->measure =
			ez_ratio_measure(measures, ez_ratio_at(i));
	return formulas;
}

static unsigned terms_of(const struct ez_ratio *ratio, const struct ez_measure *event)
{
	const bool is_second = ratio->second_divisor && ez_measure_is(event, ratio->second_divisor);
	return (ez_measure_is(event, ratio->dividend) ? DIVIDEND : 0U) |
	       (ez_measure_is(event, ratio->divisor) ? DIVISOR : 0U) |
	       (is_second ? SECOND_DIVISOR : 0U);
}

void ez_formulas_use_events(struct ez_formulas *formulas, struct ez_measure *const *events,
			    size_t count)
{
	formulas->events = events;
	for (size_t i = 0; i < formulas->count; i++) {
		struct formula *formula = &formulas->all[i];
		for (size_t next = formula->term_count; next < formulas->measures->count; next++)
			*EZ_APPEND(formula->terms, formula->term_count) =
				terms_of(formula->measure->ratio, formulas->measures->all[next]);
		unsigned terms = 0;
		for (size_t j = 0; j < count; j++)
			terms |= formula->terms[events[j]->number];
		formula->applies = (terms & DIVIDEND) && (terms & DIVISOR);
	}
}

/* Adds the tally's count of the term to *sum. Returns false if it has none. */
static bool add_term(const struct ez_formulas *formulas, const struct formula *formula,
		     const struct ez_tally *tally, enum term term, ez_wide *sum, struct ez_row *row)
{
	for (size_t i = 0; i < tally->count_count; i++) {
		const struct ez_count *count = &tally->counts[i];
		if (count->outcome != EZ_FAILED &&
		    formula->terms[formulas->events[count->event]->number] & term) {
			*sum += count->total;
			if (count->outcome == EZ_ESTIMATED)
				row->estimated = tally->intervals;
			return true;
		}
	}
	return false;
}

const struct ez_measure *ez_next_ratio(const struct ez_formulas *formulas,
				       const struct ez_tally *tally, size_t *position,
				       struct ez_row *row)
{
	while (*position < formulas->count) {
		const struct formula *formula = &formulas->all[(*position)++];
		if (!formula->applies)
			continue;
		*row = (struct ez_row){.counted = tally->intervals};
		if (add_term(formulas, formula, tally, DIVIDEND, &row->total, row) &&
		    add_term(formulas, formula, tally, DIVISOR, &row->divisor, row) &&
		    (!formula->measure->ratio->second_divisor ||
		     add_term(formulas, formula, tally, SECOND_DIVISOR, &row->divisor, row)))
			return formula->measure;
	}
	return NULL;
}

void ez_formulas_free(struct ez_formulas *formulas)
{
	for (size_t i = 0; i < formulas->count; i++)
		free(formulas->all[i].terms);
	free(formulas->all);
	free(formulas);
}
