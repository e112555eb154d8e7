
/* No result is 0. But a core that has not run, or was reset, shows that and a status of 0. */
static NOT_INLINED uint8_t is_missing(RAM const word *result)${on_stack}
{
    word any = 0;

    for (counter at = 0; at < WORDS; at++)
        any |= result[at];
    return !any;
}
