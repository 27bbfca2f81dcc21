"""The result, and the files that it is saved as."""
