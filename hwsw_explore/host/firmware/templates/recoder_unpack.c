/* Gives each place of the scalar a byte, the $first place first, with zeros around them. */
static NOT_INLINED void unpack(void)
{
    RAM const word *from = value_of_scalar;
    RAM uint8_t *to = places + $start;
    word bits = 0, any = 0;

$below    for (uint16_t at = 0; at < ${count}u; at++) {
        if (!((uint8_t)at & (WORD_BITS - 1)) && at < ${NAME}_SCALAR_BITS) {
            bits = *from++;
            any |= bits;
        }
        $to = bits & 1;
        bits >>= 1;
    }
$find_zero
}
