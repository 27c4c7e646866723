/* Shorthand for the CPU tables. Each defines LISTS, which says what it was checked against. */
#ifndef EZ_CPU_ROWS_H
#define EZ_CPU_ROWS_H

#include "lib/cpus/cpu.h"

/* clang-format 14 takes an initializer in a macro for a block. */
/* clang-format off */
#define EZ_MODEL(number) {number, number}
#define EZ_TERM(weight, config, name) {weight, config, name, false}
#define EZ_SVE_TERM(config, name) {1, config, name, true}
#define EZ_SUM(caveat, ...) {{__VA_ARGS__}, caveat, LISTS, NULL}
#define EZ_ONE_EVENT(config, name, caveat) EZ_SUM(caveat, EZ_TERM(1, config, name))
#define EZ_NO_FORMULA(reason, instead) {{{0}}, reason, LISTS, instead}
/* clang-format on */

/* The three FLOP names, refused for one reason. */
#define EZ_ANY_PRECISION(formula) &(formula), &(formula), &(formula)

#endif
