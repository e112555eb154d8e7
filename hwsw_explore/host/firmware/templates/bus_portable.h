/* The driver for any bus. It polls the status, so it needs to know no timing. */
#ifndef BUS_H
#define BUS_H

#include "coprocessor.h"
#include "firmware.h"

/* Your project supplies these two, each of which makes one transfer. `data` has BUS_PARTS words,
 * the low one first: a single word unless the bus is wider than 32 bits. */
#define BUS_PARTS ((BUS_WIDTH + 31) / 32)
void coprocessor_write(unsigned window, unsigned chunk, const uint32_t *data);
void coprocessor_read(unsigned window, unsigned chunk, uint32_t *data);

void bus_send(unsigned window, const word *data, unsigned long bits);
void bus_receive(unsigned window, word *data, unsigned long bits);
void bus_wait(void);

#define BUS_SETUP() ((void)0)
#define SEND(name, data) bus_send(WINDOW_##name, data, BITS_##name)
#define RECEIVE(name, data) bus_receive(WINDOW_##name, data, BITS_##name)
#define WRITE_FIRST(name, ...) \
    coprocessor_write(WINDOW_##name, 0, (const uint32_t[BUS_PARTS]){__VA_ARGS__})
#define WRITE_NEXT(name, chunk, ...) \
    coprocessor_write(WINDOW_##name, chunk, (const uint32_t[BUS_PARTS]){__VA_ARGS__})
#define WRITE_EITHER(if_clear, if_set, ...) coprocessor_write( \
    EITHER(WINDOW_##if_clear, WINDOW_##if_set), 0, (const uint32_t[BUS_PARTS]){__VA_ARGS__})
#define WAIT(cycles) bus_wait()
#define WAIT_UNTIL_IDLE() bus_wait()

#endif
