
/* Reads a digest's leftmost bits, as many as the order has (FIPS 186-5, section 6.4.1). */
static NOT_INLINED void load_digest(RAM word *to, const uint8_t *digest, size_t digest_bytes)${on_stack}
{
    uint16_t count = ${NAME}_ORDER_BYTES;
    uint8_t shift = $spare_bits;

    if (digest_bytes < count) {
        count = (uint16_t)digest_bytes;
        shift = 0;
    }
    for (uint16_t below = 0; below < count; below++) {
        uint16_t place = PLACE(below, count), two = digest[place];

        if (place)
            two |= (uint16_t)digest[place - 1] << 8;
        put_byte(to, below, (uint8_t)(two >> shift));
    }
}
