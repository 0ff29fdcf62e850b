"""The features of the window. Each package's `install(host)` adds its commands and docks.

Features do not import each other. The module of a dock is imported when it first opens, for a quick start.
"""
