#include "bus.h"

#ifdef DELAY_COUNTERS
DELAY_COUNTERS;
#endif

/* A routine reads the instruction port once, and then keeps a copy of it in `instruction`. */
#define ASK_FIRST() (PORT_INSTRUCTION = instruction)
#define ASK_SECOND() (PORT_INSTRUCTION = instruction ^= SECOND_CHUNK_CHANGES)
#define ASK_NEXT() TOGGLE_STROBE(instruction)

/* Between a request and the next use of a port comes an access to RAM, or the routine's return.
 * That time counts towards the transfer. The pointers are volatile, to keep the access there. */
#if ${NAME}_TRANSFER_CYCLES > ACCESS_CYCLES
#define FINISH_TRANSFER() DELAY(${NAME}_TRANSFER_CYCLES - ACCESS_CYCLES)
#else
#define FINISH_TRANSFER()
#endif

#define PUT(source, ask) do { \
    PORT_TO_COPROCESSOR = (source); \
    ask(); \
    FINISH_TRANSFER(); \
} while (0)
#define GET_FIRST() do { \
    ASK_FIRST(); \
    DELAY(${NAME}_TRANSFER_CYCLES); \
    chunk = PORT_FROM_COPROCESSOR; \
} while (0)
#define STORE_AND_GET(target, ask) do { \
    ask(); \
    (target) = chunk; \
    FINISH_TRANSFER(); \
    chunk = PORT_FROM_COPROCESSOR; \
} while (0)

$routines
