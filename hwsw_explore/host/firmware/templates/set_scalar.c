static RAM const word *value_of_scalar;

void ${name}_set_scalar(RAM const word *scalar)
{
    value_of_scalar = scalar;
    bad_scalar = $too_long;
}
