/* The driver for a coprocessor that is mapped into memory, through APB or AXI4-Lite. */
#ifndef BUS_H
#define BUS_H

#include "firmware.h"

/* The names that the linker sees. */
#define bus_send ${name}_bus_send
#define bus_receive ${name}_bus_receive

/* The processor is little-endian, so narrow chunks follow one another in memory. */
#if ${NAME}_BUS_WIDTH == 8
typedef uint8_t bus_word;
#elif ${NAME}_BUS_WIDTH == 16
typedef uint16_t __attribute__((may_alias)) bus_word;
#else
typedef uint32_t bus_word;
#endif

#define BUS_ADDRESS(offset) ((volatile bus_word *)((volatile char *)${NAME}_BASE + (offset)))
#define BUS_AT(name) BUS_ADDRESS(${NAME}_ADDRESS_##name)

void bus_send(volatile bus_word *window, const word *data, counter chunks);
void bus_receive(volatile bus_word *window, word *data, counter chunks);

#define BUS_SETUP() ((void)0)
#define SEND(name, data) bus_send(BUS_AT(name), data, ${NAME}_CHUNKS_##name)
#define RECEIVE(name, data) bus_receive(BUS_AT(name), data, ${NAME}_CHUNKS_##name)
#define WRITE_FIRST(name, value) (BUS_AT(name)[0] = (value))
#define WRITE_NEXT(name, chunk, value) (BUS_AT(name)[chunk] = (value))
#define WRITE_EITHER(if_clear, if_set, value) \
    (*BUS_ADDRESS(EITHER(${NAME}_ADDRESS_##if_clear, ${NAME}_ADDRESS_##if_set)) = (value))
#define WAIT_UNTIL_IDLE() while (*BUS_AT(status) & ${NAME}_STATUS_BUSY) {}
#ifdef ${NAME}_POLLING
#define WAIT(cycles) WAIT_UNTIL_IDLE()
#else
#define WAIT(cycles) DELAY(cycles)
#endif

#endif
