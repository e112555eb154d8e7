
/* No branch and no address in this file depends on an element's value: masks make each choice. */
typedef uint${pair_bits}_t pair;
#define HIGH(sum) ((word)((sum) >> WORD_BITS))

static ROM word prime[WORDS] = {
$prime
};

/* Ends a subtraction. Without a `carry` it went below zero, and the prime is added back. */
static NOT_INLINED void restore(RAM word *result, word carry)
{
    RAM word *to = result;
    ROM word *modulus = prime;
    word mask = carry - 1;
    counter left = WORDS;

    carry = 0;
    do {
        word addend = *modulus++ & mask;
        pair sum = (pair)*to + addend + carry;
        *to++ = (word)sum;
        carry = HIGH(sum);
    } while (--left);
}

/* Subtracts the prime, by adding its two's complement, and returns the carry. */
static NOT_INLINED word subtract_prime(RAM word *result, RAM const word *a)
{
    RAM word *to = result;
    RAM const word *from = a;
    ROM word *modulus = prime;
    word carry = 1;
    counter left = WORDS;

    do {
        word complement = ~*modulus++;
        pair sum = (pair)*from++ + complement + carry;
        *to++ = (word)sum;
        carry = HIGH(sum);
    } while (--left);
    return carry;
}

void ${set}_add(RAM word *result, RAM const word *a, RAM const word *b)$qualifier
{
    RAM word *to = result;
    RAM const word *first = a, *second = b;
    ROM word *modulus = prime;
    word carry = 1;
    counter left = WORDS;

    do {
        word complement = ~*modulus++, addend = *second++;
        pair sum = (pair)*first++ + addend + complement + carry;
        *to++ = (word)sum;
        carry = HIGH(sum);
    } while (--left);
    restore(result, carry);
}
