/* The processor's word, and the qualifier of the memory that the library can point to. */
typedef uint${word_bits}_t ${name}_word;
#define ${NAME}_WORD_BITS $word_bits
#define ${NAME}_RAM$ram

/* The library's field elements. $element_form */
#define ${NAME}_WORDS $words
extern ${NAME}_RAM ${name}_word ${name}_element[$cells][${NAME}_WORDS];

$form
$elements

