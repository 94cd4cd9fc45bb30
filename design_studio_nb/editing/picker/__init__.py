"""The element that the person picked in the preview."""
