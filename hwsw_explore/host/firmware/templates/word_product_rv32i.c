/* RV32I has no multiplier, and the compiler's own routine branches on every bit. This doubles and
 * adds under a mask. It has no shift, since one by 31 bits takes as long as three additions. */
static NOT_INLINED pair fixed_time_product(word a, word b)
{
    word high = b, low = 0, addend, carry; /* b leaves `high` at the top as the product enters */

    __asm__(".rept 32\n\t"
            "sltz %2, %0\n\tneg %2, %2\n\tand %2, %2, %4\n\t"
            "sltz %3, %1\n\tadd %0, %0, %0\n\tadd %0, %0, %3\n\tadd %1, %1, %1\n\t"
            "add %1, %1, %2\n\tsltu %3, %1, %2\n\tadd %0, %0, %3\n\t"
            ".endr"
            : "+&r"(high), "+&r"(low), "=&r"(addend), "=&r"(carry) : "r"(a));
    return (pair)high << 32 | low;
}
#define PRODUCT fixed_time_product
