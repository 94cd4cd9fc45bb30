"""Works out which of a brand's colours plays which part, and derives what the brand leaves unsaid."""
