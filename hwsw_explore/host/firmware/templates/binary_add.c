
void field_add(RAM word *result, RAM const word *a, RAM const word *b)
{
    counter left = WORDS;
    do *result++ = *a++ ^ *b++; while (--left);
}
