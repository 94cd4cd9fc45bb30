// Behaviour for this design: dialogs, tabs, filters.
