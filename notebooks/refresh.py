"""Run notebooks in place, and keep nothing in them that differs between runs or machines."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
SPENT_PROGRESS_BAR = {"text/plain": ""}


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    folder = {"metadata": {"path": path.parent}}
    NotebookClient(notebook, resources=folder, record_timing=False, coalesce_streams=True).execute()
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata.clear()
        if cell.cell_type != "code":
            continue
        cell.outputs = [each for each in cell.outputs if each.get("data") != SPENT_PROGRESS_BAR]
        for output in cell.outputs:
            # Warnings name files on this machine.
            if output.get("name") == "stderr":
                sys.exit(f"{path} wrote to standard error:\n{output.text}")
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        refresh(Path(name))
        print(f"Refreshed {name}")
