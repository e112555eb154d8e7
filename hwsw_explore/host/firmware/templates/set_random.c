$variables
static uint8_t has_random;

/* Makes a number of the bytes. `mask` has the bits that its last word may have. */
static NOT_INLINED void fill_random(RAM word *to, const uint8_t *bytes, uint16_t count, word mask)${on_stack}
{
    for (uint16_t at = 0; at < count; at++) {
        if (at % sizeof(word) == 0)
            to[at / sizeof(word)] = 0;
        to[at / sizeof(word)] |= (word)((word)bytes[at] << at % sizeof(word) * 8);
    }
    to[(count - 1) / sizeof(word)] &= mask;
}

void ${name}_set_random(const uint8_t *bytes)
{
$fill
    has_random = 1;
}

/* Uses up the random bits, and returns whether they were new. */
static NOT_INLINED uint8_t take_random(void)
{
    uint8_t fresh = has_random;

    has_random = 0;
$copy    return fresh;
}
