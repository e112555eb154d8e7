/* The driver for a coprocessor that is mapped into memory, through APB or AXI4-Lite. */
#ifndef BUS_H
#define BUS_H

#include "coprocessor.h"
#include "firmware.h"

#ifndef COPROCESSOR_BASE
#define COPROCESSOR_BASE 0x60000000
#endif

/* The processor is little-endian, so narrow chunks follow one another in memory. */
#if BUS_WIDTH == 8
typedef uint8_t bus_word;
#elif BUS_WIDTH == 16
typedef uint16_t __attribute__((may_alias)) bus_word;
#else
typedef uint32_t bus_word;
#endif

#define BUS_ADDRESS(offset) ((volatile bus_word *)((volatile char *)COPROCESSOR_BASE + (offset)))
#define BUS_AT(name) BUS_ADDRESS(ADDRESS_##name)

void bus_send(volatile bus_word *window, const word *data, counter chunks);
void bus_receive(volatile bus_word *window, word *data, counter chunks);

#define BUS_SETUP() ((void)0)
#define SEND(name, data) bus_send(BUS_AT(name), data, CHUNKS_##name)
#define RECEIVE(name, data) bus_receive(BUS_AT(name), data, CHUNKS_##name)
#define WRITE_FIRST(name, value) (BUS_AT(name)[0] = (value))
#define WRITE_NEXT(name, chunk, value) (BUS_AT(name)[chunk] = (value))
#define WRITE_EITHER(if_clear, if_set, value) \
    (*BUS_ADDRESS(EITHER(ADDRESS_##if_clear, ADDRESS_##if_set)) = (value))
#define WAIT(cycles) DELAY(cycles)
#define WAIT_UNTIL_IDLE() while (*BUS_AT(status) & STATUS_BUSY) {}

#endif
