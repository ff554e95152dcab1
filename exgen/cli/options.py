"""The arguments and options that several commands share."""

from collections.abc import Callable
from pathlib import Path

import click
from click.decorators import FC

from exgen.files import code_page

PATH = click.Path(path_type=Path)
build_argument = click.argument("folder", metavar="DIR", type=PATH)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object per line."
)
seed_option = click.option("--seed", type=int, default=1, show_default=True, help="Which variant.")
language_option = click.option(
    "--language", metavar="CODE", help="What students read, such as de or es. Default: the spec's."
)
model_option = click.option(
    "--model",
    metavar="FOLDER",
    type=PATH,
    help="The recogniser's files. Default: downloaded from its makers, once.",
)
encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    expose_value=False,
    callback=lambda context, _, name: context.with_resource(code_page(name)),
    help="The code page of files that are not UTF-8, such as cp1250. Default: a guess.",
)
host_option = click.option(
    "--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in."
)


def port_option(default: int) -> Callable[[FC], FC]:
    return click.option("--port", type=click.IntRange(0, 65535), default=default, show_default=True)
