#include "bus.h"

#ifdef DELAY_COUNTERS
DELAY_COUNTERS;
#endif

void bus_send(uint8_t window, RAM const word *data, counter chunks)
{
    counter left = chunks;
    RAM const word *next = data;

    PORT_ADDRESS = window;
    PORT_TO_COPROCESSOR = *next++;
    TRANSFER(INSTRUCTION_WRITE | INSTRUCTION_FIRST_CHUNK);
    while (--left) {
        PORT_TO_COPROCESSOR = *next++;
        TRANSFER(INSTRUCTION_WRITE);
    }
}

void bus_receive(uint8_t window, RAM word *data, counter chunks)
{
    counter left = chunks;
    RAM word *next = data;

    PORT_ADDRESS = window;
    TRANSFER(INSTRUCTION_FIRST_CHUNK);
    *next++ = PORT_FROM_COPROCESSOR;
    while (--left) {
        TRANSFER(0);
        *next++ = PORT_FROM_COPROCESSOR;
    }
}
