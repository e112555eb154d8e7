/* The same multiplication in the background. Defining ${NAME}_BLOCKING_ONLY when the library
 * is compiled leaves out these five functions.
 *
 * _start returns 0 if it has started the core. If not, no interrupt follows, and it returns why:
 * ${NAME}_STATUS_INVALID for bad input, or ${NAME}_STATUS_BUSY during an earlier run.
 * _finish waits for the core, fetches the outputs and returns the status. Unless a start came
 * before it, that is ${NAME}_STATUS_INVALID. A _scalar_multiply between the two waits
 * for that run, and discards its result. */
uint32_t ${name}_start(void);
uint8_t ${name}_busy(void);
uint32_t ${name}_finish(void);
