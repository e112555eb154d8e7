#include "bus.h"

/* The processor is little-endian, so narrow chunks follow one another in memory. */
#if BUS_WIDTH == 8
typedef uint8_t chunk;
#elif BUS_WIDTH == 16
typedef uint16_t __attribute__((may_alias)) chunk;
#else
typedef uint32_t chunk;
#endif

void bus_send(volatile uint32_t *window, const word *data, counter chunks)
{
    const chunk *next = (const chunk *)data;
    do *window++ = *next++; while (--chunks);
}

void bus_receive(volatile uint32_t *window, word *data, counter chunks)
{
    chunk *next = (chunk *)data;
    do *next++ = (chunk)*window++; while (--chunks);
}
