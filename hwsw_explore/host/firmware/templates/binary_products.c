
/* A product before its reduction. */
static RAM word wide[2 * WORDS];

/* Clear `wide` from the top, a word at a time, by adding multiples of the field polynomial. */
static NOT_INLINED void reduce(RAM word *result)
{
    RAM word *low = wide + WORDS;
    counter left = WORDS;
    word quotient;

    do {
        low--;
        quotient = low[WORDS];
$whole_word
    } while (--left);
$last_bits
    field_copy(result, wide);
}

/* Left-to-right comb with windows of 4 bits (Lopez and Dahab 2000). */
static RAM word multiples[16][WORDS + 1];

static NOT_INLINED void fill_multiples(RAM const word *b)
{
    field_copy(multiples[1], b);
    for (uint8_t half = 1; half < 8; half++) {
        RAM const word *from = multiples[half], *once = multiples[1];
        RAM word *even = multiples[2 * half], *odd = even + WORDS + 1;
        word carry = 0;
        counter left = WORDS + 1;
        do {
            word next = *from++, doubled = (word)(next << 1) | carry;
            carry = next >> (WORD_BITS - 1);
            *even++ = doubled;
            *odd++ = doubled ^ *once++;
        } while (--left);
    }
}

static NOT_INLINED void add_multiple(RAM word *sum, RAM const word *multiple)
{
    RAM const word *next = multiple;
    counter left = WORDS + 1;
    do {
        word addend = *next++;
        *sum++ ^= addend;
    } while (--left);
}

static NOT_INLINED void shift_by_a_window(void)
{
    RAM word *next = wide;
    word carry = 0;
    counter left = 2 * WORDS;
    do {
        word old = *next;
        *next++ = (word)(old << 4) | carry;
        carry = old >> (WORD_BITS - 4);
    } while (--left);
}

void field_mul(RAM word *result, RAM const word *a, RAM const word *b)
{
    uint8_t shift = WORD_BITS;
    counter at;

    fill_multiples(b);
    for (at = 0; at < 2 * WORDS; at++)
        wide[at] = 0;
    for (;;) {
        shift -= 4;
        for (at = 0; at < WORDS; at++)
            add_multiple(wide + at, multiples[(uint8_t)(a[at] >> shift) & 15]);
        if (!shift)
            break;
        shift_by_a_window();
    }
    reduce(result);
}

/* Squaring puts a zero after every bit. */
#define SPREAD_2(n) n, n + 1, n + 4, n + 5
#define SPREAD_4(n) SPREAD_2(n), SPREAD_2(n + 0x10), SPREAD_2(n + 0x40), SPREAD_2(n + 0x50)
#if WORD_BITS == 8
static ROM uint8_t spread[16] = {SPREAD_4(0)};
#define SPREAD_LOW_HALF(bits) spread[(bits) & 15]
#else
#define SPREAD_6(n) SPREAD_4(n), SPREAD_4(n + 0x100), SPREAD_4(n + 0x400), SPREAD_4(n + 0x500)
static ROM uint16_t spread[256] = {
    SPREAD_6(0), SPREAD_6(0x1000), SPREAD_6(0x4000), SPREAD_6(0x5000)
};
#define SPREAD_LOW_HALF(bits) (spread[(bits) & 255] | (word)spread[(bits) >> 8 & 255] << 16)
#endif

void field_sqr(RAM word *result, RAM const word *a)
{
    RAM word *next = wide;
    counter left = WORDS;
    do {
        word low = *a++, high = low >> WORD_BITS / 2;
        *next++ = SPREAD_LOW_HALF(low);
        *next++ = SPREAD_LOW_HALF(high);
    } while (--left);
    reduce(result);
}
