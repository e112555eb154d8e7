/* For each code, what its places are worth beyond its digit, in two's complement. */
$tables

/* Rewrites the places into the non-adjacent form of width $width, from the lowest up. A digit that is
 * not 0 leaves its code in the places above it, and above those a one as a marker. */
static NOT_INLINED void rewrite(void)
{
    RAM uint8_t *at = places + $end;
    uint8_t $carry, inside = 0, code = 0, marker = 0;

    for (uint_fast16_t left = ${length}u; left; left--) {
        uint8_t bit, half;

        a += *--at;
        bit = a & 1;
        half = a >> 1 | (a & 0x80);
$divide
        if (inside) {
            *at = bit;
            code >>= 1;
            if (bit)
                code |= 1 << ($width - 2);
            if (!--inside) {
$correct
                marker = 1;
            }
        } else {
            *at = marker;
            marker = 0;
            if (bit)
                inside = $width - 1;
        }
    }
}
