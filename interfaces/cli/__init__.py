"""The `truthlock` command."""
