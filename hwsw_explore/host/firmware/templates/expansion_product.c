typedef uint${pair_bits}_t pair;

$word_product
/* Adds a constant times a factor to `expanded`, whose words above that product's must be 0. */
static NOT_INLINED void add_product(ROM word *constant, counter length,
                                    RAM const word *factor, counter rows)${on_stack}
{
    RAM word *row = expanded;
    word pending = 0;

    do {
        RAM word *to = row++;
        ROM word *from = constant;
        word multiplier = *factor++, carry = 0;
        counter left = length;
        pair sum;

        do {
            word next = *from++;
            sum = PRODUCT(next, multiplier) + *to + carry;
            *to++ = (word)sum;
            carry = (word)(sum >> WORD_BITS);
        } while (--left);
        sum = (pair)*to + carry + pending;
        *to = (word)sum;
        pending = (word)(sum >> WORD_BITS);
    } while (--rows);
}

$constants

