"""One module a command, each with `add_arguments(parser)` and `run(args)`, and what they share.

Annotations are postponed and the engine is reached as `seqlvq.name`, so that `--help` loads little.
"""
