"""One browser tab's state, and all that changes it."""
