/* Copies so many bytes from your random generator, for $use. They must be
 * secret and uniform. Each run uses them up, and one without new bytes gives
 * ${NAME}_STATUS_INVALID. */
#define ${NAME}_RANDOM_BYTES $count
void ${name}_set_random(const uint8_t *bytes);
