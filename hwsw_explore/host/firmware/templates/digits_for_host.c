static RAM const uint8_t *first_digit;
static uint16_t digit_count;
static uint8_t digit;
$zero_variable
void ${name}_set_digits(RAM const uint8_t *digits, uint16_t count)
{
    first_digit = digits;
    digit_count = count;
    bad_scalar = $bad_count;
$inspect
}
