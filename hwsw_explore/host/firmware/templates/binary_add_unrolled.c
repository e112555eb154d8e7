
/* The sum comes before the result's address, which SDCC would otherwise have to put aside. */
#define ADD_WORD(index) (sum = left[index], sum ^= right[index], to[index] = sum)

void field_add(RAM word *result, RAM const word *a, RAM const word *b)
{
    RAM word *to = result;
    RAM const word *left = a, *right = b;
    word sum;

$add
}
