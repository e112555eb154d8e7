/* For a number that is out of range. */
static NOT_INLINED uint32_t refuse(void)
{
    for (counter at = 0; at < WORDS; at++) {
$clear_outputs
    }
    return STATUS_INVALID;
}
