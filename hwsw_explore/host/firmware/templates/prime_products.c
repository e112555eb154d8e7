
$word_product
/* Montgomery's product a b / 2^$radix_bits, by coarsely integrated operand scanning (Koc et al. 1996).
 * Each round divides by one word. */
#define ROUNDS ($radix_bits / WORD_BITS)
#define NEGATED_INVERSE ${negated_inverse}u /* -1 / prime, modulo 2^WORD_BITS */

/* The running total, and the two words above it. It is below twice the prime after each round. */
static RAM word total[WORDS];
static pair top;

static NOT_INLINED void add_multiple(RAM const word *a, word factor)
{
    RAM word *to = total;
    RAM const word *from = a;
    word carry = 0;
    counter left = WORDS;

    do {
        word next = *from++;
        pair sum = PRODUCT(next, factor) + *to + carry;
        *to++ = (word)sum;
        carry = HIGH(sum);
    } while (--left);
    top += carry;
}

/* Adds the multiple of the prime that clears the total's lowest word, and drops that word. */
static NOT_INLINED void divide_by_a_word(void)
{
    RAM word *to = total;
    word lowest = *to, factor = (word)PRODUCT(lowest, (word)NEGATED_INVERSE), next = prime[0];
    word carry = HIGH(PRODUCT(next, factor) + lowest);
#if WORDS > 1
    RAM const word *from = total + 1;
    ROM word *modulus = prime + 1;
    counter left = WORDS - 1;

    do {
        next = *modulus++;
        pair sum = PRODUCT(next, factor) + *from++ + carry;
        *to++ = (word)sum;
        carry = HIGH(sum);
    } while (--left);
#endif
    top += carry;
    *to = (word)top;
    top = HIGH(top);
}

void ${set}_mul(RAM word *result, RAM const word *a, RAM const word *b)$qualifier
{
    counter at;

    top = 0;
    for (at = 0; at < WORDS; at++)
        total[at] = 0;
    for (at = 0; at < ROUNDS; at++) {
        if (at < WORDS)
            add_multiple(a, b[at]);
        divide_by_a_word();
    }
    restore(result, subtract_prime(result, total) | (word)top);
}
