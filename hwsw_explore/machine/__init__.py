"""Units, storage, control and bus put together, and each operation's template."""
