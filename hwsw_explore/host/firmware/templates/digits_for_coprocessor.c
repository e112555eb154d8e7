static RAM word value_of_digits[(${NAME}_BITS_digits + WORD_BITS - 1) / WORD_BITS];
$count_variable
/* Packs the digits as the coprocessor takes them. */
void ${name}_set_digits(RAM const uint8_t *digits, uint16_t count)
{
    uint32_t place = 0;

    if ((bad_scalar = $bad_count))
        return;
    for (counter at = 0; at < sizeof value_of_digits / sizeof(word); at++)
        value_of_digits[at] = 0;
    for (uint16_t at = 0; at < count; at++) {
        uint16_t code = $code;
$check        for (uint8_t bit = 0; bit < ${NAME}_DIGIT_BITS; bit++, place++)
            value_of_digits[place / WORD_BITS] |= (word)(code >> bit & 1) << place % WORD_BITS;
    }
    $keep_count
}
