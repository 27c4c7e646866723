/* What the workloads that are written in assembly have in common. */
#ifndef EZ_WORKLOADS_ASSEMBLY_H
#define EZ_WORKLOADS_ASSEMBLY_H

#include "workloads/spin.h"
#include "workloads/workloads.h"

#define REPEATS 8
#define REPEATED(body) ".rept 8\n" body "\n.endr\n"

/* A turn is REPEATS copies of body. The other arguments are the registers that it uses. */
#define KERNEL(name, before, body, after, ...)                                                     \
	static void name(unsigned long turns, struct ez_workload_data *data)                       \
	{                                                                                          \
		__asm__ volatile(before "\n1: " REPEATED(body) EZ_SPIN_TURN after                  \
				 : [turns] "+&r"(turns)                                            \
				 : [sum] "r"(&data->sum), [step] "r"(&data->step)                  \
				 : "cc", "memory", __VA_ARGS__);                                   \
	}

/* Defines ez_workload_misses. */
#define MISSES(body, scratch)                                                                      \
	bool ez_workload_misses(unsigned long turns)                                               \
	{                                                                                          \
		static _Alignas(128) char line[128];                                               \
		__asm__ volatile("1: " body EZ_SPIN_TURN                                           \
				 : [turns] "+&r"(turns)                                            \
				 : [line] "r"(line)                                                \
				 : "cc", "memory", scratch);                                       \
		return true;                                                                       \
	}

/* The numbers are for one copy of the body. */
#define WORKLOAD(name, length, singles, doubles, loads, stores)                                    \
	((struct ez_workload){#name, name, REPEATS * (length) + EZ_SPIN_INSTRUCTIONS,              \
			      REPEATS * (singles), REPEATS * (doubles), REPEATS * (loads),         \
			      REPEATS * (stores)})
#define SINGLE(name, flops) WORKLOAD(name, 1, flops, 0, 0, 0)
#define DOUBLE(name, flops) WORKLOAD(name, 1, 0, flops, 0, 0)

#endif
