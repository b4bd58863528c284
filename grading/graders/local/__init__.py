"""The default grader: a small model on the CPU, trained to read a claim in its context."""
