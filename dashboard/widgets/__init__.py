"""Groups of widgets that several pages share."""
