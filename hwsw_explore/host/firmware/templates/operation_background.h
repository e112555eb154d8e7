/* The same in the background. Defining ${NAME}_BLOCKING_ONLY when the library is compiled leaves
 * out these five functions.
 *
 * _start returns 0 if it has started the core, which says nothing yet of the result. If not, no
 * interrupt follows, and it returns why: ${NAME}_STATUS_INVALID for bad input, or
 * ${NAME}_STATUS_BUSY during an earlier run, whose result is then discarded.
 * _finish waits for the core, and ends as the function above does. Unless the last _start
 * returned 0 and no other run came since, it returns ${NAME}_STATUS_INVALID. */
uint32_t ${name}_${function}_start($inputs)${on_stack};
uint8_t ${name}_busy(void);
uint32_t ${name}_${function}_finish($outputs)${on_stack};

