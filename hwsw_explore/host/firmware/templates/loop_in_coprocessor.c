uint32_t ${name}_scalar_multiply(void)
{
    if (BAD_INPUT)
        return no_result(${NAME}_STATUS_INVALID);
    $first
    $last
    return status;
}
