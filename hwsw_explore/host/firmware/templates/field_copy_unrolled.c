
void field_copy(RAM word *result, RAM const word *a)
{
    RAM word *to = result;
    RAM const word *from = a;

$copy
}
