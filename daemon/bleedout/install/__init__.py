"""What `setup`, `doctor` and `uninstall` do to a computer."""
