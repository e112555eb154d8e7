static uint8_t bit_at(RAM const word *scalar, uint16_t place)
{
    return scalar[place / WORD_BITS] >> place % WORD_BITS & 1;
}

/* A digit is only a select bit. */
void ${name}_set_scalar(RAM const word *scalar)
{
    static RAM uint8_t digits[$max_digits];
    uint16_t left = ${NAME}_SCALAR_BITS, count = 0;

$recode
    set_digits(digits, count);
    bad_scalar = $too_long;
}
