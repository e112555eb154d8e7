/* The driver counts out each run, for the design's own clocks. A core that is slower than that
 * refuses a transfer with a bus error, and the multiplication ends with ${NAME}_STATUS_INVALID.
 * With ${NAME}_POLLING defined when the library is compiled, it polls the status instead. That
 * works at any ratio of the clocks, and takes more cycles than hwsw_explore reports. */
