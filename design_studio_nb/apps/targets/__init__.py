"""Android, Compose and QaLens behind one interface."""
