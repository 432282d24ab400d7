"""Trains the speech encoder that the server embeds. README.md is its model card."""
