/* The driver for a coprocessor that is mapped into memory through AMBA APB. */
#ifndef BUS_H
#define BUS_H

#include "coprocessor.h"
#include "firmware.h"

#ifndef COPROCESSOR_BASE
#define COPROCESSOR_BASE 0x60000000
#endif

/* PADDR is the processor's address from bit 2 up, however narrow the bus. */
#define BUS_AT(name) ((volatile uint32_t *)COPROCESSOR_BASE + ADDRESS_##name)

void bus_send(volatile uint32_t *window, const word *data, counter chunks);
void bus_receive(volatile uint32_t *window, word *data, counter chunks);

#define BUS_SETUP() ((void)0)
#define SEND(name, data) bus_send(BUS_AT(name), data, CHUNKS_##name)
#define RECEIVE(name, data) bus_receive(BUS_AT(name), data, CHUNKS_##name)
#define WRITE_FIRST(name, value) (BUS_AT(name)[0] = (value))
#define WRITE_NEXT(name, chunk, value) (BUS_AT(name)[chunk] = (value))
#define WRITE_EITHER(if_clear, if_set, value) \
    (BUS_AT(status)[EITHER(ADDRESS_##if_clear, ADDRESS_##if_set) - ADDRESS_status] = (value))
#define WAIT(cycles) DELAY(cycles)
#define WAIT_UNTIL_IDLE() while (*BUS_AT(status) & STATUS_BUSY) {}

#endif
