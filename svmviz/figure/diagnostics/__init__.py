"""The inside of a model as arrays and sentences: its losses, its α, its weights and a solver's steps."""
