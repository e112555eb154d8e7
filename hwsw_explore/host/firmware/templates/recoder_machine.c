/* The recoder, a finite-state machine. A row's number is the state and then what is in view. It has
 * a digit, and the next state above a bit that says whether that digit counts. */
$tables

/* Overwrites the places with the digits, and returns their number. */
static NOT_INLINED uint16_t recode(void)
{
    RAM const uint8_t *view = places;
    RAM uint8_t *to = places;
    uint_fast16_t left = ${steps}u;
    $state state = 0;

$prepare
    for (;;) {
        uint_fast16_t row = state >> 1;

$look
        *to = digit_of[row];
        state = state_after[row];
        to += state & 1;
        if (!--left)
            return (uint16_t)(to - places);
        view += $stride;
    }
}
