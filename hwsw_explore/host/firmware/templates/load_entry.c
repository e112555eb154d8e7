static NOT_INLINED void load_entry(RAM word *to, ROM word *from)
{
    for (counter at = 0; at < WORDS; at++)
        to[at] = from[at];
}
