/* Arithmetic in the field. A result may take the place of an operand. */
#ifndef FIELD_H
#define FIELD_H

#include "firmware.h"

/* The names that the linker sees. */
$linked_names
#define field_is_zero ${name}_field_is_zero

$declarations
uint8_t field_is_zero(RAM const word *a);

#endif
