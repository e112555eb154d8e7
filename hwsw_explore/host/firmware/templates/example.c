/* An example: one scalar multiplication, checked against a result that is known beforehand.
 * It returns 0 if they agree, and 1 if not. Copy it, or leave it out for a main of your own. */
#include "${name}.h"
$transfers
/* $given, each element with its lowest word first. */
$elements

/* A public scalar, for this example only:$scalar_text */
$scalar
$random
${copy}static int equal(${NAME}_RAM const ${name}_word *found, const ${name}_word *expected)
{
    ${name}_word difference = 0;
    for (unsigned at = 0; at < ${NAME}_WORDS; at++)
        difference |= found[at] ^ expected[at];
    return difference == 0;
}

int main(void)
{
    static ${NAME}_RAM $piece scalar[sizeof example / sizeof *example];

    ${name}_scalar_multiply_setup();

$fill
    for (unsigned at = 0; at < sizeof example / sizeof *example; at++)
        scalar[at] = example[at];
    $set_scalar
$set_random
    if (${name}_scalar_multiply() != $status)
        return 1;
$compare
    return 0;
}
