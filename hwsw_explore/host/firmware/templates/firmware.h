/* What the library's own files share. A program includes ${name}.h, which says how to call it. */
#ifndef FIRMWARE_H
#define FIRMWARE_H

#include "${name}.h"
#include "platform.h"

${on_words}typedef $counter counter;

#define WORDS ${NAME}_WORDS
#define element ${name}_element

#endif
