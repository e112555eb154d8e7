"""The terms under which the generated files may be used."""

TERMS = "terms.txt"
LICENSE_TAG = "SPDX-License-Identifier: MIT-0"
#: The kinds of file that carry the tag, since they are copied into other projects.
TAGGED_SUFFIXES = (".v", ".c", ".h", ".rdl", ".core")

TERMS_TEXT = f"""\
These terms cover the files that hwsw_explore generated in this folder. You may use, change and ship
them under any terms, and need not give credit or keep this file. What came from your own curve,
formulae, profile or target stays under its own terms.

{LICENSE_TAG}

MIT No Attribution

Copyright 2026 The hwsw_explore contributors

Permission is hereby granted, free of charge, to any person obtaining a copy of this software and
associated documentation files (the "Software"), to deal in the Software without restriction,
including without limitation the rights to use, copy, modify, merge, publish, distribute,
sublicense, and/or sell copies of the Software, and to permit persons to whom the Software is
furnished to do so.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING BUT
NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND
NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES
OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM, OUT OF OR IN
CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE.
"""
