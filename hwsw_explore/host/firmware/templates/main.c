/* One multiplication for a simulator, which times it from scalar_multiply to halt. */
#include "firmware.h"

static ROM word point[][WORDS] = {
$point
};
static ROM uint8_t scalar[] = {
$digits
};
static RAM uint8_t digits[sizeof scalar];
RAM uint32_t final_status;

NOT_INLINED void halt(void)
{
    for (;;) {}
}

int main(void)
{
    scalar_multiply_setup();
    for (counter at = 0; at < WORDS; at++) {
$load_point
    }
    for (uint16_t at = 0; at < sizeof scalar; at++)
        digits[at] = scalar[at];
    set_digits(digits, $count);
    final_status = scalar_multiply();
    halt();
    return 0;
}
