"""The headless browser: captures, checks and comparisons. Playwright and Pillow load only when one is asked for."""
