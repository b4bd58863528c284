"""The front doors and the wiring. Nothing imports this package."""
