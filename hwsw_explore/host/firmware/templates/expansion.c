/* What is recoded: $formula. No branch or address depends on it. */
static RAM word expanded[$words];

${products}static NOT_INLINED void expand(void)
{
    counter at = 0;

$steps
}
