"""Tests that train a network. Only this package imports PyTorch."""
