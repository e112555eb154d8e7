/* The operation on byte strings. Only a length or a failure takes a branch. */
#include "firmware.h"

#define WORD_BYTES (WORD_BITS / 8)
/* The place in a string of the byte that has so many below it. */
#define PLACE(below, count) ($place)

static uint8_t is_set_up, too_long;
/* Whether a run in the background has the input that was taken last. */
static volatile uint8_t is_started;

static NOT_INLINED void put_byte(RAM word *to, uint16_t below, uint8_t byte)${on_stack}
{
    to += below / WORD_BYTES;
    if (below % WORD_BYTES == 0)
        *to = 0;
    *to |= (word)((word)byte << below % WORD_BYTES * 8);
}

/* Reads a number of so many bits into words that are 0. $excess */
static NOT_INLINED void load(RAM word *to, const uint8_t *bytes, uint16_t bits)${on_stack}
{
    uint16_t last = (bits - 1) / 8;
    uint8_t top = bytes[PLACE(last, last + 1)], mask = 0xff >> (7 - (bits - 1) % 8);

    for (uint16_t below = 0; below < last; below++)
        put_byte(to, below, bytes[PLACE(below, last + 1)]);
    put_byte(to, last, top & mask);
$check
}
$helpers
void ${name}_setup(void)
{
    ${name}_scalar_multiply_setup();
    is_set_up = 1;
}

/* Returns 0 if the input can be run. */
static uint32_t take_input($inputs)${on_stack}
{
    is_started = 0;
    too_long = 0;
    for (counter at = 0; at < WORDS; at++) {
$clear
    }
$load
    return is_set_up && !too_long ? 0 : ${NAME}_STATUS_INVALID;
}

static uint32_t give_output(uint32_t status$more_outputs)${on_stack}
{
$store
    ${name}_wipe();
    return status;
}

uint32_t ${name}_$function($parameters)${on_stack}
{
    uint32_t status = take_input($input_names);

    return give_output(status ? status : ${name}_scalar_multiply()$output_names);
}
$background