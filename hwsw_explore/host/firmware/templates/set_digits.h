/* The recoded scalar, first digit first, one byte each: DIGIT(row, select). The bytes must stay in
 * place until scalar_multiply returns. Unless there are $count, the status is STATUS_INVALID. */
#define DIGIT(row, select) ((row) << 1 | (select))
void set_digits(RAM const uint8_t *digits, uint16_t count);
