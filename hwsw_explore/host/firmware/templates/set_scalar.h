/* The scalar as it is: SCALAR_WORDS words, the lowest first. They must stay in place until
 * scalar_multiply returns. A scalar of more than SCALAR_BITS bits gives STATUS_INVALID. */
#define SCALAR_BITS $bits
#define SCALAR_WORDS $words
void set_scalar(RAM const word *scalar);
