"""From a spec and data to a result: by station, by region, and with other settings."""
