
/* Writes a number, or zeros if there is a `status`. */
static NOT_INLINED void store(uint8_t *bytes, RAM const word *from, uint16_t count,
                              uint32_t status)${on_stack}
{
    for (uint16_t below = 0; below < count; below++)
        bytes[PLACE(below, count)] =
            status ? 0 : (uint8_t)(from[below / WORD_BYTES] >> below % WORD_BYTES * 8);
}
