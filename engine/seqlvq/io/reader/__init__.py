"""Reading users' files: bytes to rows, rows to a table, and the table to sequences or costs."""
