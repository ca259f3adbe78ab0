from .embedded import show as show
