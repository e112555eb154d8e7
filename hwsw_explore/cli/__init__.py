"""The hwsw command."""
