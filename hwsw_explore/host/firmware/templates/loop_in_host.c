uint32_t scalar_multiply(void)
{
    RAM const uint8_t *next = first_digit;
    uint16_t left = digit_count;

    if ($refused)
        return no_result(STATUS_INVALID);
    if (!left)
        return no_result(STATUS_IDENTITY);
    status = 0;
    digit = 0;
    $prologue
    while (--left) {
        digit = *next++;
$round
    }
    digit = *next;
    $epilogue
    return status;
}
