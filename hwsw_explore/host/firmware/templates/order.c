#include "order.h"

#define order_add ${name}_order_add

/* The prime of this file is the group's order. */
$montgomery
void order_mac(RAM word *result, RAM const word *a, RAM const word *b, RAM const word *c)${on_stack}
{
    static RAM word product[WORDS];

    order_mul(product, a, b);
    order_add(result, product, c);
}

void integer_xor(RAM word *result, RAM const word *a, RAM const word *b)${on_stack}
{
    counter left = WORDS;
    do *result++ = *a++ ^ *b++; while (--left);
}

void integer_is_zero(RAM word *result, RAM const word *a)${on_stack}
{
    RAM word *to = result;
    word any = 0;
    counter left = WORDS;

    do {
        any |= *a++;
        *to++ = 0;
    } while (--left);
    any |= (word)(0u - any);
    *result = (word)(any >> (WORD_BITS - 1)) ^ 1;
}
