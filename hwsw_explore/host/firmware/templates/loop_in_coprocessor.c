/* Packs the digits as the coprocessor takes them. There must be at most MAX_DIGITS. */
void set_digits(RAM const uint8_t *digits, uint16_t count)
{
    uint32_t place = 0;

    for (counter at = 0; at < sizeof packed_digits / sizeof(word); at++)
        packed_digits[at] = 0;
    for (uint16_t at = 0; at < count; at++) {
        uint16_t code = digits[at] >> 1 | (digits[at] & DIGIT_HAS_SELECT) << DIGIT_ROW_BITS;
        for (uint8_t bit = 0; bit < DIGIT_BITS; bit++, place++)
            packed_digits[place / WORD_BITS] |= (word)(code >> bit & 1) << place % WORD_BITS;
    }
    digit_count = count;
}

uint32_t scalar_multiply(void)
{
    $prologue
    $epilogue
    return status;
}
