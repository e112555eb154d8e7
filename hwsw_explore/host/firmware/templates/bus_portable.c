#include "bus.h"

static void copy_bit(word *to, unsigned long place, const word *from, unsigned long source)
{
    word bit = from[source / 32] >> source % 32 & 1;
    to[place / 32] = (to[place / 32] & ~((word)1 << place % 32)) | bit << place % 32;
}

void bus_send(unsigned window, const word *data, unsigned long bits)
{
    for (unsigned long first = 0; first < bits; first += ${NAME}_BUS_WIDTH) {
        word chunk[${NAME}_BUS_PARTS] = {0};
        for (unsigned bit = 0; bit < ${NAME}_BUS_WIDTH && first + bit < bits; bit++)
            copy_bit(chunk, bit, data, first + bit);
        ${name}_write(window, (unsigned)(first / ${NAME}_BUS_WIDTH), chunk);
    }
}

void bus_receive(unsigned window, word *data, unsigned long bits)
{
    data[(bits - 1) / 32] = 0;
    for (unsigned long first = 0; first < bits; first += ${NAME}_BUS_WIDTH) {
        word chunk[${NAME}_BUS_PARTS];
        ${name}_read(window, (unsigned)(first / ${NAME}_BUS_WIDTH), chunk);
        for (unsigned bit = 0; bit < ${NAME}_BUS_WIDTH && first + bit < bits; bit++)
            copy_bit(data, first + bit, chunk, bit);
    }
}

void bus_wait(void)
{
    word chunk[${NAME}_BUS_PARTS];
    do ${name}_read(${NAME}_WINDOW_status, 0, chunk); while (chunk[0] & ${NAME}_STATUS_BUSY);
}
