
void field_copy(RAM word *result, RAM const word *a)
{
    counter left = WORDS;
    do *result++ = *a++; while (--left);
}
