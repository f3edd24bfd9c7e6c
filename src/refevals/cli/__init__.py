"""The command line, and reading users' files."""
