/* Arithmetic in the field. A result may take the place of an operand. */
#ifndef FIELD_H
#define FIELD_H

#include "firmware.h"

/* The names that the linker sees. */
#define field_add ${name}_field_add
#define field_mul ${name}_field_mul
#define field_sqr ${name}_field_sqr
#define field_copy ${name}_field_copy
#define field_is_zero ${name}_field_is_zero

void field_add(RAM word *result, RAM const word *a, RAM const word *b);
void field_mul(RAM word *result, RAM const word *a, RAM const word *b);
void field_sqr(RAM word *result, RAM const word *a);
void field_copy(RAM word *result, RAM const word *a);
uint8_t field_is_zero(RAM const word *a);

#endif
