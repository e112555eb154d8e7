/* This keeps a key only if the processor multiplies in a time that its operands do not change. */
#define PRODUCT(a, b) ((pair)((pair)(a) * (b)))
