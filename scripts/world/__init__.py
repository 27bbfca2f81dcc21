"""The steps of scripts/build_world_model.py."""
