/* Gives each place of the scalar a byte, the $first place first, with zeros around them. */
static NOT_INLINED void unpack(void)
{
    RAM uint8_t *to = places + $start;
    word any = 0;

$below    for (uint_fast16_t at = 0; at <= $last_word; at++) {
        word bits = at < $source_words ? $source[at] : 0;
        uint_fast8_t left = at == $last_word ? $last_places : WORD_BITS;

        any |= bits;
        do {
            $to = bits & 1;
            bits >>= 1;
        } while (--left);
    }
$find_zero
}
