"""The grader that asks a large language model."""
