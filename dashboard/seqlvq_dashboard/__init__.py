"""The seqlvq dashboard and command line."""
