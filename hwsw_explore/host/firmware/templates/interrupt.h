/* The pin irq is high while the interrupt is both enabled and pending. The end of any run, a
 * blocking one's too, makes it pending until _clear_interrupt or the next _start. */
void ${name}_enable_interrupt(uint8_t enabled);
void ${name}_clear_interrupt(void);
