
/* The library reaches the core through two functions of yours, and does not link without them.
 * Add them here or in a file of their own. registers.md describes a transfer on this bus.
 *
 *   void ${name}_write(unsigned window, unsigned chunk, const uint32_t *data)
 *   { one transfer that writes the ${NAME}_BUS_WIDTH bits at `data` to that chunk }
 *
 *   void ${name}_read(unsigned window, unsigned chunk, uint32_t *data)
 *   { one transfer that reads that chunk into `data` }
 */
