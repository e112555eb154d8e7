uint32_t scalar_multiply(void)
{
    if ($refused)
        return refuse();
    $prologue
    $epilogue
    return status;
}
