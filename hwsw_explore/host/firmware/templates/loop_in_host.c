uint32_t ${name}_scalar_multiply(void)
{
$variables    if (BAD_INPUT)
        return no_result(${NAME}_STATUS_INVALID);
$recode    status = 0;
    digit = 0;
$run
    return status;
}
