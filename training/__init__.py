"""The data and the programs that train the local grader. See README.md in this folder."""
