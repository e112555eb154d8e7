#include "bus.h"

void bus_send(volatile bus_word *window, const word *data, counter chunks)
{
    const bus_word *next = (const bus_word *)data;
    do *window++ = *next++; while (--chunks);
}

void bus_receive(volatile bus_word *window, word *data, counter chunks)
{
    bus_word *next = (bus_word *)data;
    do *next++ = *window++; while (--chunks);
}
