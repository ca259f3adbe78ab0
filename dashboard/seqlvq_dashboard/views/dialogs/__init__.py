"""What opens above the page: import and export."""
