uint32_t ${name}_scalar_multiply(void)
{
    if (started) { /* a busy core would refuse the input, and give that run's result */
        started = 0;
        WAIT_UNTIL_IDLE();
    }
    if (BAD_INPUT)
        return no_result(${NAME}_STATUS_INVALID);
    $first
    $last
    return status;
}
