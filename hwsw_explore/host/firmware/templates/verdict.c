/* Settles the status, and gives all ones if the result is a point. A bad input hides all else,
 * which would tell of the key's multiple on a weaker curve. Only a failure takes a branch. */
static NOT_INLINED word verdict(void)
{
    $flags found = ($flags)status, failed = found & ~${NAME}_STATUS_IDENTITY;
    uint8_t identity = (uint8_t)found >> 1 & 1;

$zero_scalar
    if (failed) {
        status = failed & ${NAME}_STATUS_INVALID ? ${NAME}_STATUS_INVALID : failed;
        return 0;
    }
    status = (uint8_t)(identity << 1);
    return (word)identity - 1;
}

static NOT_INLINED void conclude(void)
{
    word keep = verdict();
    counter at = 0;

    do {
$withhold
    } while (++at < WORDS);
}
