"""The outcome of a test of her own tables, as words and a picture, for the page and the command."""
