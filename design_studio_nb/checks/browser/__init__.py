"""The headless browser. js/src/probe/ is its half inside the page."""
