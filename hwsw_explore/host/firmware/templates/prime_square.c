
void field_sqr(RAM word *result, RAM const word *a)
{
    field_mul(result, a, a);
}
