static NOT_INLINED void withhold(RAM word *element, word keep)
{
    RAM word *next = element;
    counter left = WORDS;
    do *next++ &= keep; while (--left);
}

/* All ones if the result is a point, else 0. */
static NOT_INLINED word result_mask(void)
{
    uint32_t flags = verdict();

    if (flags & ~(uint32_t)STATUS_IDENTITY)
        return 0;
    return (word)flags / STATUS_IDENTITY - 1;
}
