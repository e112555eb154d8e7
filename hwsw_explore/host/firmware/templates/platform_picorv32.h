/* PicoRV32, for GCC with -march=rv32i -mabi=ilp32. */
#ifndef PLATFORM_H
#define PLATFORM_H

#include <stdint.h>

typedef uint32_t word;
#define WORD_BITS 32

#define RAM
#define ROM const
#define NOT_INLINED __attribute__((noinline))

/* The cycles from mem_valid to mem_ready in a fetch: 1 for a block RAM, as host=picorv32 has it.
 * With too low a figure, delays are longer than needed. */
#ifndef WAIT_STATES
#define WAIT_STATES 0
#endif

/* A delay is counted in slots, the time of a NOP. A taken branch is one cycle short of two slots,
 * so SLOT rounds of the loop take BATCH slots. Loading the count and the last round take four.
 * No parameter of PicoRV32 makes these instructions faster. */
#define DELAY(cycles) do { \
    enum { SLOT = WAIT_STATES + 3, BATCH = 3 * SLOT - 1, SLOTS = ((cycles) + SLOT - 1) / SLOT, \
           BATCHES = SLOTS < 4 ? 0 : (SLOTS - 4) / BATCH, \
           NOPS = BATCHES != 0 ? SLOTS - 4 - BATCH * BATCHES : SLOTS }; \
    if (BATCHES != 0) { \
        uint32_t left; \
        __asm__ volatile("lui %0, %%hi(%1)\n\taddi %0, %0, %%lo(%1)\n" \
                         "1:\taddi %0, %0, -1\n\tbnez %0, 1b" \
                         : "=r"(left) : "i"(SLOT * BATCHES + 1)); \
    } \
    __asm__ volatile(".rept %0\n\tnop\n\t.endr" : : "i"(NOPS)); \
} while (0)

#endif
