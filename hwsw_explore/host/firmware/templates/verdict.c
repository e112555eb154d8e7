/* The status for the caller. A bad input hides all else, which would tell of the key's multiple
 * on a weaker curve. Only a failure takes a branch here. */
static NOT_INLINED uint32_t verdict(void)
{
    uint32_t flags = $flags;

    if (status & STATUS_INVALID)
        return STATUS_INVALID;
    if (flags & ~(uint32_t)STATUS_IDENTITY)
        return flags & ~(uint32_t)STATUS_IDENTITY;
    return flags;
}
