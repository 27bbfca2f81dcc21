"""Tests of the maximum mean discrepancy (MMD) that compare all pairs of rows."""
