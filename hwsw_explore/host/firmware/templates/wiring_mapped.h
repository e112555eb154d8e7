/* Where the core lies in memory. To move it, define this when the library is compiled. */
#ifndef ${NAME}_BASE
#define ${NAME}_BASE 0x60000000
#endif
