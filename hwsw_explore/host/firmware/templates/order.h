/* Integers as long as an element, and arithmetic modulo the group's order.
 * A result may take the place of an operand. */
#ifndef ORDER_H
#define ORDER_H

#include "firmware.h"

/* The names that the linker sees. */
#define order_mul ${name}_order_mul
#define order_mac ${name}_order_mac
#define integer_xor ${name}_integer_xor
#define integer_is_zero ${name}_integer_is_zero

/* Montgomery's product, and that plus c. Only b may be above the order. */
void order_mul(RAM word *result, RAM const word *a, RAM const word *b)${on_stack};
void order_mac(RAM word *result, RAM const word *a, RAM const word *b, RAM const word *c)${on_stack};
void integer_xor(RAM word *result, RAM const word *a, RAM const word *b)${on_stack};
/* The result is the integer 1 or 0. */
void integer_is_zero(RAM word *result, RAM const word *a)${on_stack};

#endif
