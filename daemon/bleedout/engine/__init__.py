"""Takes a protocol message, and gives the reply with the record to store first. It does no I/O."""
