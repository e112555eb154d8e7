/* The core is on the four ports that platform.h names. They have no handshake, so the driver
 * counts its delays for the design's own clocks, and a slower core does not work. An
 * interrupt handler may call the library only if it cannot interrupt another call to it. */
