"""What surrounds the plots: the layout, the bars and the settings."""
