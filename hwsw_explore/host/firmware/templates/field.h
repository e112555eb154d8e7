/* Arithmetic in the field. A result may take the place of an operand. */
#ifndef FIELD_H
#define FIELD_H

#include "firmware.h"

void field_add(RAM word *result, RAM const word *a, RAM const word *b);
void field_mul(RAM word *result, RAM const word *a, RAM const word *b);
void field_sqr(RAM word *result, RAM const word *a);
void field_copy(RAM word *result, RAM const word *a);
uint8_t field_is_zero(RAM const word *a);

#endif
