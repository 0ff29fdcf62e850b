"""The base of the exercises, which the teaching tools define and lessons embed."""
