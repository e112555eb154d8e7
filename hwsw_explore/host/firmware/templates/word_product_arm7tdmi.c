/* UMULL ends early if the top bytes of its last operand are zero, which would tell of the key.
 * So that operand's top bit is set, and what this adds to the product is taken off again. */
static inline __attribute__((always_inline)) pair fixed_time_product(word a, word b)
{
    pair product;
    word excess = a & ~(word)((int32_t)b >> 31);

    __asm__("umull %Q0, %R0, %1, %2\n\t"
            "subs %Q0, %Q0, %3, lsl #31\n\t"
            "sbc %R0, %R0, %3, lsr #1"
            : "=&r"(product) : "r"(a), "r"(b | 0x80000000u), "r"(excess) : "cc");
    return product;
}
#define PRODUCT fixed_time_product
