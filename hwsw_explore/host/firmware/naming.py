"""The names of a library's files and symbols.

Generated text has `${name}` and `${NAME}` where the library's name goes, until `with_name` fills
them in. `NAME.h` is the one header that a program includes, and all that it defines starts with
the name. The other headers are the library's own. They have short names, and map those that reach
the linker to prefixed ones.
"""

DEFAULT_NAME, EXAMPLE = "coprocessor", "main.c"
_STEMS = ("firmware", "bus", "field", "order")
#: Every file that a library with the default name may have, and its example.
C_FILES = (
    f"{DEFAULT_NAME}.h",
    "platform.h",
    EXAMPLE,
    "operation.c",
    *(f"{stem}.{kind}" for stem in _STEMS for kind in "hc"),
)
_SYSTEM_HEADERS = """assert complex ctype errno features fenv float inttypes iso646 limits locale
math setjmp signal stdarg stdbool stddef stdint stdio stdlib string tgmath time wchar wctype"""
#: The names that a library cannot have, in any case of letters. `NAME.h` would replace one of its
#: own headers, or hide one of C's from a compiler that searches the folder.
RESERVED_C_NAMES = frozenset({*_STEMS, "platform", *_SYSTEM_HEADERS.split()})


def with_name(text: str, name: str, on_stack: str = "") -> str:
    """The text with the library's name filled in, and its platform's `on_stack`.

    >>> with_name("${name}_word x[${NAME}_WORDS];", "ecc")
    'ecc_word x[ECC_WORDS];'
    """
    return (
        text.replace("${name}", name)
        .replace("${NAME}", name.upper())
        .replace("${on_stack}", on_stack)
    )
