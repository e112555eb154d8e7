"""The files that users take away. A package named `export` would hide the function `hx.export`."""
