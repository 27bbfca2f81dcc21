"""Scripts that rebuild the bundled data and the generated pages of the manual."""
