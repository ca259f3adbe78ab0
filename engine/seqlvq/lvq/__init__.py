"""Relational GLVQ: prototypes, their cost, and the rules that learn the alignment costs."""
