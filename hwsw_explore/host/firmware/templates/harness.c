/* One multiplication for a simulator, which times it from its call to halt. */
#include "firmware.h"

${data}RAM uint32_t final_status;

NOT_INLINED void halt(void)
{
    for (;;) {}
}

int main(void)
{
    ${name}_scalar_multiply_setup();
$load
    final_status = ${name}_scalar_multiply();
    halt();
    return 0;
}
