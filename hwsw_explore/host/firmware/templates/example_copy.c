static void copy(${NAME}_RAM ${name}_word *to, const ${name}_word *from)
{
    for (unsigned at = 0; at < ${NAME}_WORDS; at++)
        to[at] = from[at];
}
