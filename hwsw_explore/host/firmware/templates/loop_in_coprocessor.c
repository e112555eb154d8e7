uint32_t scalar_multiply(void)
{
    if ($refused)
        return no_result(STATUS_INVALID);
    $prologue
    $epilogue
    return status;
}
