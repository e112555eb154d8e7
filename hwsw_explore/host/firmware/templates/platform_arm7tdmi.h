/* ARM7TDMI in ARM state, for GCC. */
#ifndef PLATFORM_H
#define PLATFORM_H

#include <stdint.h>

typedef uint32_t word;
#define WORD_BITS 32

#define RAM
#define ROM const
#define NOT_INLINED __attribute__((noinline))

/* The wait states of program memory. With too low a figure, delays are longer than needed. */
#ifndef WAIT_STATES
#define WAIT_STATES 0
#endif

/* A round of the loop takes four fetches. Loading the count takes one, and leaving saves two. */
#define DELAY(cycles) do { \
    enum { FETCHES = ((cycles) + WAIT_STATES) / (WAIT_STATES + 1), \
           ROUNDS = FETCHES < 8 ? 0 : (FETCHES + 1) / 4, \
           NOPS = ROUNDS != 0 ? FETCHES + 1 - 4 * ROUNDS : FETCHES }; \
    if (ROUNDS != 0) { \
        uint32_t left = ROUNDS; \
        __asm__ volatile("1: subs %0, %0, #1\n\tbne 1b" : "+r"(left) : : "cc"); \
    } \
    if (NOPS & 4) __asm__ volatile("nop\n\tnop\n\tnop\n\tnop"); \
    if (NOPS & 2) __asm__ volatile("nop\n\tnop"); \
    if (NOPS & 1) __asm__ volatile("nop"); \
} while (0)

#endif
