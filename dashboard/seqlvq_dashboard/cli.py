"""The `seqlvq` command."""

from typing import Annotated

import typer

cli = typer.Typer()


@cli.command()
def serve(port: int | None = None, browser: Annotated[bool, typer.Option()] = True) -> None:
    from . import server

    server.serve(server.LOOPBACK, port, None, None, browser, lambda url: print(url, flush=True))


@cli.callback(invoke_without_command=True)
def _default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        serve()


def main() -> None:
    cli()
