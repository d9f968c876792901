"""The standalone module: its build, and its host in the browser."""
