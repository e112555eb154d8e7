/* The driver for a coprocessor behind four 8-bit ports, as in Batina et al. 2006.
 * Nothing holds the processor back, so it waits out each transfer and each run itself. */
#ifndef BUS_H
#define BUS_H

#include "coprocessor.h"
#include "firmware.h"

/* Toggle the strobe, and set the instruction's other bits with the same write. */
#define TRANSFER(bits) do { \
    PORT_INSTRUCTION = (PORT_INSTRUCTION & INSTRUCTION_STROBE) ^ (INSTRUCTION_STROBE | (bits)); \
    DELAY(BUS_CYCLES); \
} while (0)

void bus_send(uint8_t window, RAM const word *data, counter chunks);
void bus_receive(uint8_t window, RAM word *data, counter chunks);

#define BUS_SETUP() do { PORT_INSTRUCTION = 0; SET_PORT_DIRECTIONS(); } while (0)
#define SEND(name, data) bus_send(WINDOW_##name, data, CHUNKS_##name)
#define RECEIVE(name, data) bus_receive(WINDOW_##name, data, CHUNKS_##name)
#define WRITE_FIRST(name, value) WRITE_FIRST_OF(WINDOW_##name, value)
#define WRITE_EITHER(if_clear, if_set, value) \
    WRITE_FIRST_OF(EITHER(WINDOW_##if_clear, WINDOW_##if_set), value)
#define WRITE_FIRST_OF(window, value) do { \
    PORT_ADDRESS = (window); \
    PORT_TO_COPROCESSOR = (value); \
    TRANSFER(INSTRUCTION_WRITE | INSTRUCTION_FIRST_CHUNK); \
} while (0)
#define WRITE_NEXT(name, chunk, value) do { \
    PORT_TO_COPROCESSOR = (value); \
    TRANSFER(INSTRUCTION_WRITE); \
} while (0)
#define WAIT(cycles) DELAY(cycles)
#define WAIT_UNTIL_IDLE() do { \
    PORT_ADDRESS = WINDOW_status; \
    do TRANSFER(INSTRUCTION_FIRST_CHUNK); while (PORT_FROM_COPROCESSOR & STATUS_BUSY); \
} while (0)

#endif
