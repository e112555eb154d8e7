static uint16_t digit_count;

/* Copies a scalar that the program has computed, and recodes it for the next scalar loop. */
static NOT_INLINED void integer_scalar(RAM word *result, RAM const word *a)
{
    for (counter at = 0; at < WORDS; at++)
        result[at] = a[at];
    value_of_scalar = result;
    digit_count = recode();
}
