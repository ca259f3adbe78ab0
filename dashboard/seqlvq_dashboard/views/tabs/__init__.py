"""The views that share one frame."""
