#include "field.h"

void field_add(RAM word *result, RAM const word *a, RAM const word *b)
{
    counter left = WORDS;
    do *result++ = *a++ ^ *b++; while (--left);
}

void field_copy(RAM word *result, RAM const word *a)
{
    counter left = WORDS;
    do *result++ = *a++; while (--left);
}

uint8_t field_is_zero(RAM const word *a)
{
    word any = 0;
    counter left = WORDS;
    do any |= *a++; while (--left);
    return !any;
}
