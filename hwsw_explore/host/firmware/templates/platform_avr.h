/* ATmega128, for avr-gcc with -std=gnu99. Unrolled code is faster with -mstrict-X. */
#ifndef PLATFORM_H
#define PLATFORM_H

#include <avr/io.h>
#include <stdint.h>

typedef uint8_t word;
#define WORD_BITS 8

#define RAM
#define ROM const __flash
#define NOT_INLINED __attribute__((noinline))

#define PORT_INSTRUCTION PORTA
#define PORT_ADDRESS PORTB
#define PORT_TO_COPROCESSOR PORTC
#define PORT_FROM_COPROCESSOR PIND
#define SET_PORT_DIRECTIONS() (DDRA = 0xff, DDRB = 0xff, DDRC = 0xff, DDRD = 0)
/* `copy` is a variable that holds what the instruction port does. */
#define TOGGLE_STROBE(copy) (PORT_INSTRUCTION = (copy) ^= ${NAME}_INSTRUCTION_STROBE)

/* The fewest cycles of a write to a port, and of an access to RAM. */
#define PORT_WRITE_CYCLES 1
#define ACCESS_CYCLES 2

#define DELAY(cycles) __builtin_avr_delay_cycles(cycles)

#endif
