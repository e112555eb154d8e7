$elements$scalar$key
/* The run on the elements, around which operation.c is written. */
void ${name}_scalar_multiply_setup(void);
uint32_t ${name}_scalar_multiply(void);
$background
/* Clears the variables that may hold a secret, or anything that follows from one. */
void ${name}_wipe(void);

