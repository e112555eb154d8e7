/* The recoded scalar, first digit first, one byte each. The bytes must stay in place until the
 * multiplication returns. Unless there are $count, the status is ${NAME}_STATUS_INVALID. */
$macro
void ${name}_set_digits(${NAME}_RAM const uint8_t *digits, uint16_t count);
