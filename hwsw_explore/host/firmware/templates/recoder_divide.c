/* The number a - c tau, where tau^2 = $mu tau - 2. The words of a and c alternate, the lowest first,
 * in two's complement. */
static RAM word number[2 * $words + 2];

/* Drops the number's lowest place, and divides by tau. With h = a / 2 that gives $mu h - c and h. */
static NOT_INLINED void divide(counter words)
{
    RAM word *at = number + 2 * words;
    uint${wide}_t sum = $negations;
    word low;

    *at = (word)(0u - (at[-2] >> (WORD_BITS - 1)));
    at = number;
    low = *at;
    do {
        word half = low >> 1;

        low = at[2];
        half |= (word)(low << (WORD_BITS - 1));
        sum += $ones; /* with the first carry, this makes up for every borrow */
        sum $sign= half;
        sum -= at[1];
        at[0] = (word)sum;
        at[1] = half;
        sum >>= WORD_BITS;
        at += 2;
    } while (--words);
}

/* Gives each place of the scalar in radix tau a byte, the highest place first. As tau^$degree is 1 on
 * the curve, the later places are added to the first. The number loses half a bit each time. */
static NOT_INLINED void unpack(void)
{
    RAM uint8_t *to = places + $end;
    RAM word *pair = number;

    for (uint_fast16_t at = 0; at < ${count}u; at++)
        places[at] = 0;
    for (counter at = 0; at < $words; at++) {
        *pair++ = at < $source_words ? $source[at] : 0;
        *pair++ = 0;
    }
    for (uint_fast16_t left = ${divisions}u; left; left--) {
        if (left == ${fold}u)
            to = places + $end;
        *--to += number[0] & 1;
        divide((counter)((left - 1) / (2 * WORD_BITS) + 1));
    }
}
