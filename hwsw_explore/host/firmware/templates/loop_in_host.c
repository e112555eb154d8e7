uint32_t ${name}_scalar_multiply(void)
{
    RAM const uint8_t *next = first_digit;
    uint16_t left = digit_count;

    if (BAD_INPUT)
        return no_result(${NAME}_STATUS_INVALID);
    if (!left)
        return no_result(${NAME}_STATUS_IDENTITY);
    status = 0;
    digit = 0;
    $first
    while (--left) {
        digit = *next++;
$round
    }
    digit = *next;
    $last
    return status;
}
