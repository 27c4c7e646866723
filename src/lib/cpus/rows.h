/* Shorthand for the CPU tables. */
#ifndef EZ_CPU_ROWS_H
#define EZ_CPU_ROWS_H

#include <stddef.h>

#include "lib/cpus/cpu.h"

/* clang-format 14 takes an initializer in a macro for a block. */
/* clang-format off */
#define EZ_MODEL(number) {number, number}
#define EZ_TERM(weight, config, name) {weight, config, name, false}
#define EZ_SVE_TERM(config, name) {1, config, name, true}
#define EZ_ONE_EVENT(config, name, caveat, checked) {{EZ_TERM(1, config, name)}, caveat, checked}
#define EZ_NO_FORMULA(reason, checked) {{{0}}, reason, checked}
/* clang-format on */

/* The three FLOP names, refused for one reason. */
#define EZ_ANY_PRECISION(formula) &(formula), &(formula), &(formula)

#endif
