/* 8051 with 12 clocks per machine cycle, for SDCC with --model-small.
 * Elements live in XRAM, which must be on the chip, because all four ports are taken. */
#ifndef PLATFORM_H
#define PLATFORM_H

#include <8051.h>
#include <stdint.h>

typedef uint8_t word;
#define WORD_BITS 8

#define RAM __xdata
#define ROM const __code
#define NOT_INLINED

#define PORT_INSTRUCTION P1
#define PORT_ADDRESS P0
#define PORT_TO_COPROCESSOR P2
#define PORT_FROM_COPROCESSOR P3
#define SET_PORT_DIRECTIONS() (P3 = 0xff)

/* DELAY chooses its parts by constant conditions, and SDCC would warn about each. */
#pragma disable_warning 110
#pragma disable_warning 126

/* bus.c defines these. */
#define DELAY_COUNTERS volatile __data uint8_t delay_inner, delay_outer
extern DELAY_COUNTERS;

/* In machine cycles: loading a counter takes 2, an inner round 2 and an outer round 512. */
#define DELAY(clocks) do { \
    enum { TOTAL = ((clocks) + 11L) / 12, \
           OUTER = TOTAL < 514 ? 0 : (TOTAL - 2) / 512, \
           REST = OUTER ? TOTAL - 2 - 512L * OUTER : TOTAL, \
           INNER = REST < 4 ? 0 : (REST - 2) / 2, \
           NOPS = INNER ? REST & 1 : REST }; \
    if (OUTER) { \
        delay_outer = OUTER; \
        __asm__("mov _delay_inner,#254\n\tdjnz _delay_inner,.\n\tdjnz _delay_outer,.-6"); \
    } \
    if (INNER) { \
        delay_inner = INNER; \
        __asm__("djnz _delay_inner,."); \
    } \
    if (NOPS & 2) __asm__("nop\n\tnop"); \
    if (NOPS & 1) __asm__("nop"); \
} while (0)

#endif
