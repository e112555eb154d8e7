/* For a multiplication that does not even start. */
static NOT_INLINED uint32_t no_result(uint8_t reason)
{
    for (counter at = 0; at < WORDS; at++) {
$clear_outputs
    }
    return reason;
}
