
#ifndef ${NAME}_BLOCKING_ONLY
uint32_t ${name}_${function}_start($inputs)${on_stack}
{
    uint32_t status = take_input($input_names);

    if (!status)
        status = ${name}_start();
    is_started = !status;
    ${name}_wipe();
    return status;
}

uint32_t ${name}_${function}_finish($outputs)${on_stack}
{
    uint32_t status = is_started ? ${name}_finish() : ${NAME}_STATUS_INVALID;

    is_started = 0;
    return give_output(status$output_names);
}
#endif
