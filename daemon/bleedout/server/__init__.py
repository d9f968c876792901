"""The daemon: a websocket host for the engine."""
