"""Rule files: rulesets written in TOML, and what reads and plays them."""
