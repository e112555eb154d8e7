"""Documents compiled by pdflatex."""

import subprocess

from tests.support.tools import require


def compile_latex(folder, body, preamble=""):
    """Write page.pdf, and return page.aux. An error or a character without a glyph fails."""
    require("pdflatex")
    page = rf"\documentclass{{article}}{preamble}\begin{{document}}" + f"\n{body}\n"
    (folder / "page.tex").write_text(page + r"\end{document}", encoding="utf-8")
    command = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "page.tex"]
    status = subprocess.run(command, cwd=folder, check=False, capture_output=True).returncode
    log = (folder / "page.log").read_text(errors="replace")
    assert status == 0, log[-2000:]
    assert "Missing character" not in log
    return (folder / "page.aux").read_text(errors="replace")
