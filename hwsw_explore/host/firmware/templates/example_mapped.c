
/* The library reaches the core through two functions of yours, and does not link without them.
 * These do for a core that is mapped into memory: compile with -D${NAME}_BASE=its_address. */
#ifdef ${NAME}_BASE
#define CHUNK(window, chunk) (*(volatile uint${width}_t *) \
    ((uintptr_t)(${NAME}_BASE) + ${NAME}_CHUNK_ADDRESS(window, chunk)))

void ${name}_write(unsigned window, unsigned chunk, const uint32_t *data)
{
    CHUNK(window, chunk) = (uint${width}_t)*data;
}

void ${name}_read(unsigned window, unsigned chunk, uint32_t *data)
{
    *data = CHUNK(window, chunk);
}
#endif
