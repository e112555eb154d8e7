/* The scalar as it is, the lowest word first. The words must stay in place until the
 * multiplication returns. A scalar of more bits than this gives ${NAME}_STATUS_INVALID. */
#define ${NAME}_SCALAR_BITS $bits
#define ${NAME}_SCALAR_WORDS $words
void ${name}_set_scalar(${NAME}_RAM const ${name}_word *scalar);
