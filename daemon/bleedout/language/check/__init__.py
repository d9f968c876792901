"""Finds what is wrong with a rule file, or with its options, before any fight does."""
