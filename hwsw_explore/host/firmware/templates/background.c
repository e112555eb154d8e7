#ifndef ${NAME}_BLOCKING_ONLY
uint32_t ${name}_start(void)
{
    if (${name}_busy())
        return ${NAME}_STATUS_BUSY;
    ${name}_clear_interrupt();
    started = !BAD_INPUT;
    if (!started)
        return no_result(${NAME}_STATUS_INVALID);
$send
    return 0;
}

uint8_t ${name}_busy(void)
{
    static RAM uint32_t polled;

    RECEIVE(status, (RAM word *)&polled);
    return (polled & ${NAME}_STATUS_BUSY) != 0;
}

uint32_t ${name}_finish(void)
{
    if (!started)
        return no_result(${NAME}_STATUS_INVALID);
    started = 0;
    WAIT_UNTIL_IDLE();
    $fetch
    return status;
}

void ${name}_enable_interrupt(uint8_t enabled)
{
    WRITE_FIRST(interrupt_enable, enabled != 0);
}

void ${name}_clear_interrupt(void)
{
    WRITE_FIRST(interrupt_pending, 1);
}
#endif
