"""What a claim asserts about an address, and what its records make of that. Pure."""
