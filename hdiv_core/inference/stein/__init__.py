"""Tests of fit that know the model by its score alone, through Stein's identity."""
