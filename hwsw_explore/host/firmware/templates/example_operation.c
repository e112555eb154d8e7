/* An example: one run, checked against a result that is known beforehand.
 * It returns 0 if they agree, and 1 if not. Copy it, or leave it out for a main of your own. */
#include "${name}.h"
$transfers
/* These values are public, and for this example only.$warning */
$arrays

int main(void)
{
$outputs    ${name}_setup();
$set_random    if (${name}_$function($arguments) != 0)
        return 1;
$compare
    return 0;
}
