/* Any processor with a C99 compiler. */
#ifndef PLATFORM_H
#define PLATFORM_H

#include <stdint.h>

typedef uint32_t word;
#define WORD_BITS 32

#define RAM
#define ROM const
#define NOT_INLINED

#endif
