/* The driver polls the status after each run, so it works at any ratio of the two clocks.
 * Defining ${NAME}_COUNTED_WAITS when the library is compiled puts counted delays in place of the
 * polls, and the cycles that hwsw_explore reports assume those. They are safe only with the
 * design's own clocks: a core that is still working refuses a transfer, and the result is wrong. */
