/* One multiplication for a simulator, which times it from its call to halt. */
#include "firmware.h"

${point}static ROM $piece stored[] = {
$scalar
};
static RAM $piece scalar[sizeof stored / sizeof *stored];
RAM uint32_t final_status;

NOT_INLINED void halt(void)
{
    for (;;) {}
}

int main(void)
{
    ${name}_scalar_multiply_setup();
$load_point    for (uint16_t at = 0; at < sizeof stored / sizeof *stored; at++)
        scalar[at] = stored[at];
    $set_scalar
    final_status = ${name}_scalar_multiply();
    halt();
    return 0;
}
