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
/* One instruction complements a port's bit, so the port's `copy` is of no use. */
#define TOGGLE_STROBE(copy) (P1_0 = !P1_0)

/* A write to a port, or an access to XRAM, takes at least a machine cycle. */
#define PORT_WRITE_CYCLES 12
#define ACCESS_CYCLES 12

/* bus.c defines these. */
#define DELAY_COUNTERS volatile __data uint8_t ${name}_delay_inner, ${name}_delay_outer
extern DELAY_COUNTERS;

/* In machine cycles: loading a counter takes 2, an inner round 2 and an outer round 512. */
#define DELAY(clocks) DELAY_TEXT(clocks)
#define DELAY_TEXT(clocks) __asm__( \
    "left = (" #clocks " + 11) / 12\n" \
    ".ifge left - 514\n" \
    "  mov _${name}_delay_outer,#(left - 2) / 512\n" \
    "  mov _${name}_delay_inner,#254\n" \
    "  djnz _${name}_delay_inner,.\n" \
    "  djnz _${name}_delay_outer,.-6\n" \
    "  left = (left - 2) % 512\n" \
    ".endif\n" \
    ".ifge left - 4\n" \
    "  mov _${name}_delay_inner,#(left - 2) / 2\n" \
    "  djnz _${name}_delay_inner,.\n" \
    "  left = left % 2\n" \
    ".endif\n" \
    ".rept left\n" \
    "  nop\n" \
    ".endm")

#endif
