"""Opens the dashboard. Only this machine can reach it, unless you give --host.

examples:
  seqlvq serve --port 8080 --no-browser
  seqlvq serve --url https://lab.example.org/seqlvq/ --users users.json
"""

from argparse import ArgumentParser, Namespace

from .. import server
from . import outputs, settings, terminal


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--port",
        type=settings.whole_number(0, 65535),
        metavar="N",
        help=f"The port (default: the first free one from {server.PORTS[0]}).",
    )
    add("--no-browser", action="store_true", help="Do not open a browser.")
    add = parser.add_argument_group("serving to others").add_argument
    add(
        "--host",
        default=server.LOOPBACK,
        metavar="ADDRESS",
        help="Listen on this address; 0.0.0.0 is every network.",
    )
    add("--url", help="The address that visitors use, such as that of a reverse proxy.")
    add(
        "--users",
        type=outputs.path,
        metavar="FILE",
        help='Ask for a login from this JSON file: {"name": "password"}.',
    )


def run(args: Namespace) -> None:
    server.serve(
        args.host, args.port, args.url, args.users, browser=not args.no_browser, tell=terminal.tell
    )
