"""Files and dashboards that leave the Studio."""
