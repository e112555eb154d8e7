/* The driver for any bus. It polls the status, so it needs to know no timing. */
#ifndef BUS_H
#define BUS_H

#include "firmware.h"

/* The names that the linker sees. */
#define bus_send ${name}_bus_send
#define bus_receive ${name}_bus_receive
#define bus_wait ${name}_bus_wait

void bus_send(unsigned window, const word *data, unsigned long bits);
void bus_receive(unsigned window, word *data, unsigned long bits);
void bus_wait(void);

#define BUS_SETUP() ((void)0)
#define SEND(name, data) bus_send(${NAME}_WINDOW_##name, data, ${NAME}_BITS_##name)
#define RECEIVE(name, data) bus_receive(${NAME}_WINDOW_##name, data, ${NAME}_BITS_##name)
#define WRITE(window, chunk, ...) \
    ${name}_write(window, chunk, (const uint32_t[${NAME}_BUS_PARTS]){__VA_ARGS__})
#define WRITE_FIRST(name, ...) WRITE(${NAME}_WINDOW_##name, 0, __VA_ARGS__)
#define WRITE_NEXT(name, chunk, ...) WRITE(${NAME}_WINDOW_##name, chunk, __VA_ARGS__)
#define WRITE_EITHER(if_clear, if_set, ...) \
    WRITE(EITHER(${NAME}_WINDOW_##if_clear, ${NAME}_WINDOW_##if_set), 0, __VA_ARGS__)
#define WAIT(cycles) bus_wait()
#define WAIT_UNTIL_IDLE() bus_wait()

#endif
