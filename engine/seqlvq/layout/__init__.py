"""What the page and the figures both work out before they draw. It draws nothing itself."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
