"""Reading and writing users' files, and the text in them."""
