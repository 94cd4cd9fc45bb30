"""What every feature builds on: a design's files, pages, assets and history, the preview, operations and sessions."""
