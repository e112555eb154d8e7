uint32_t ${name}_scalar_multiply(void)
{
    RAM const uint8_t *next = $digits;
    uint16_t left$count;

    if (BAD_INPUT)
        return no_result(${NAME}_STATUS_INVALID);
$recode    if (!left)
        return no_result(${NAME}_STATUS_IDENTITY);
    status = 0;
    digit = 0;
$run
    return status;
}
