"""Rendering the two pages. Each is one file, whose policy lets only its own script run."""

import base64
import hashlib
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from corpus.durations import duration

_PAGES = Path(__file__).parent / "pages"


def render_page(name: str, **values: Any) -> str:
    def joined(*files: str) -> Markup:
        return Markup("\n".join((_PAGES / file).read_text("utf-8") for file in files))

    script = joined("player.js", f"{name}.js")
    policy = (
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src blob: data:; connect-src 'self';"
        f" base-uri 'none'; form-action 'none'; script-src 'sha256-{_base64(hashlib.sha256(script.encode()).digest())}'"
    )
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PAGES), autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {"base64": _base64, "n": "{:,}".format, "time": duration}
    style = joined("common.css", f"{name}.css")
    return environment.get_template(f"{name}.html.jinja").render(script=script, style=style, policy=policy, **values)


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
