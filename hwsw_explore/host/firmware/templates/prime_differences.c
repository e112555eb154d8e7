
void field_sub(RAM word *result, RAM const word *a, RAM const word *b)
{
    RAM word *to = result;
    RAM const word *first = a, *second = b;
    word carry = 1;
    counter left = WORDS;

    do {
        word complement = ~*second++;
        pair sum = (pair)*first++ + complement + carry;
        *to++ = (word)sum;
        carry = HIGH(sum);
    } while (--left);
    restore(result, carry);
}

/* For a number below twice the prime. */
void field_reduce(RAM word *result, RAM const word *a)
{
    restore(result, subtract_prime(result, a));
}
