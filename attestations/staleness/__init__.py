"""Following what records rest on, and having them graded again when it changes."""
