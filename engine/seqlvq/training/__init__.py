"""Learning costs and prototypes epoch by epoch, and what comes of it."""
