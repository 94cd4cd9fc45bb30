"""Direct edits of the selection and of tokens."""
