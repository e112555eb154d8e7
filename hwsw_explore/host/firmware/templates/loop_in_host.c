static RAM const uint8_t *first_digit;
static uint16_t digit_count;

void set_digits(RAM const uint8_t *digits, uint16_t count)
{
    first_digit = digits;
    digit_count = count;
}

uint32_t scalar_multiply(void)
{
    RAM const uint8_t *next = first_digit;
    uint16_t left = digit_count;

    if (!left)
        return STATUS_IDENTITY;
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
