/* Your program supplies these two, each of which makes one transfer. `window` is one of the
 * _WINDOW_ numbers below. `data` has ${NAME}_BUS_PARTS words, the low one first: a single word
 * unless the bus is wider than 32 bits. The driver polls the status, so it needs no timing. */
#define ${NAME}_BUS_PARTS ((${NAME}_BUS_WIDTH + 31) / 32)
void ${name}_write(unsigned window, unsigned chunk, const uint32_t *data);
void ${name}_read(unsigned window, unsigned chunk, uint32_t *data);
