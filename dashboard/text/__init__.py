"""Sentences, made from the codes and numbers of a result. Plain text: pages escape it."""
