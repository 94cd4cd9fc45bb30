"""From an approved design to code: freezing, coding agents, the project and the terminal."""
