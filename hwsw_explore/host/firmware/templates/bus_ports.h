/* The driver for a coprocessor behind four 8-bit ports, as in Batina et al. 2006.
 * Nothing holds the processor back, so it waits out each transfer and each run itself. */
#ifndef BUS_H
#define BUS_H

#include "firmware.h"

/* Each of these moves so many chunks to or from the window that the address port names. */
$routines

/* A reset may have left the strobe at 1, and lowering it then asks for a transfer. */
#define BUS_SETUP() do { \
    PORT_INSTRUCTION = 0; \
    SET_PORT_DIRECTIONS(); \
    DELAY(${NAME}_TRANSFER_CYCLES); \
} while (0)
#define SEND(name, data) \
    MOVE(${name}_bus_send_, ${NAME}_WINDOW_##name, ${NAME}_CHUNKS_##name, data)
#define RECEIVE(name, data) \
    MOVE(${name}_bus_receive_, ${NAME}_WINDOW_##name, ${NAME}_CHUNKS_##name, data)
#define MOVE(routine, window, chunks, data) (PORT_ADDRESS = (window), JOIN(routine, chunks)(data))
#define JOIN(routine, chunks) routine##chunks

/* The instruction that asks for a window's first chunk, and the bits that change for its second.
 * From then on, only the strobe changes. */
#define FIRST_INSTRUCTION(bits) \
    ((PORT_INSTRUCTION & ${NAME}_INSTRUCTION_STROBE) \
     ^ (${NAME}_INSTRUCTION_STROBE | ${NAME}_INSTRUCTION_FIRST_CHUNK | (bits)))
#define SECOND_CHUNK_CHANGES (${NAME}_INSTRUCTION_STROBE | ${NAME}_INSTRUCTION_FIRST_CHUNK)

/* A port changes at the end of the write to it, so the next write counts towards this one's hold. */
#if ${NAME}_TRANSFER_CYCLES > PORT_WRITE_CYCLES
#define HOLD() DELAY(${NAME}_TRANSFER_CYCLES - PORT_WRITE_CYCLES)
#else
#define HOLD()
#endif

#define WRITE_FIRST(name, value) WRITE_FIRST_OF(${NAME}_WINDOW_##name, value)
#define WRITE_EITHER(if_clear, if_set, value) \
    WRITE_FIRST_OF(EITHER(${NAME}_WINDOW_##if_clear, ${NAME}_WINDOW_##if_set), value)
#define WRITE_FIRST_OF(window, value) do { \
    PORT_ADDRESS = (window); \
    PORT_TO_COPROCESSOR = (value); \
    PORT_INSTRUCTION = FIRST_INSTRUCTION(${NAME}_INSTRUCTION_WRITE); \
    HOLD(); \
} while (0)
#define WRITE_NEXT(name, chunk, value) do { \
    PORT_TO_COPROCESSOR = (value); \
    PORT_INSTRUCTION ^= (chunk) == 1 ? SECOND_CHUNK_CHANGES : ${NAME}_INSTRUCTION_STROBE; \
    HOLD(); \
} while (0)

#define WAIT(cycles) DELAY(cycles)
#define WAIT_UNTIL_IDLE() do { \
    PORT_ADDRESS = ${NAME}_WINDOW_status; \
    do { \
        PORT_INSTRUCTION = FIRST_INSTRUCTION(0); \
        DELAY(${NAME}_TRANSFER_CYCLES); \
    } while (PORT_FROM_COPROCESSOR & ${NAME}_STATUS_BUSY); \
} while (0)

#endif
