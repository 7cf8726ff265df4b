"""Takes four times the memory that it may, and would then play."""

import darkforest

hoard = [b"x" * (1 << 20) for _ in range(256)]
darkforest.run(lambda view: "tr")
