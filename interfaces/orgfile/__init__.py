"""The organization file: reading one, making an organization match it, and writing one back."""
