"""The parts that views are made of: elements, controls, charts and the theme."""
