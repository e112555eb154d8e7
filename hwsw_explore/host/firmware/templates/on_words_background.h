uint32_t ${name}_start(void);
uint32_t ${name}_finish(void);
