static NOT_INLINED void clear(RAM void *memory, size_t size)${on_stack}
{
    RAM volatile uint8_t *next = (RAM uint8_t *)memory;
    do *next++ = 0; while (--size);
}

void ${name}_wipe(void)
{
$steps
}
