"""`aswat schedule`: build on a timetable."""

from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

import typer

from flows.commands.build import Out, Scheduler, Workers
from flows.commands.sharing import Public
from flows.console import results

commands = typer.Typer()


@commands.command()
def schedule(
    recipe: Annotated[str, typer.Argument(metavar="RECIPE|FOLDER|NAME", help="As for `aswat build`.")],
    cron: Annotated[str, typer.Option(metavar="'M H D M W'", help="When to run: '0 2 * * *' is 02:00 every night.")],
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="Such as Asia/Baghdad.  [default: this machine's]")
    ] = None,
    out: Out = None,
    repo: Annotated[str | None, typer.Option(metavar="ORG/NAME", help="Then push to this repository.")] = None,
    public: Public = False,
    train: Annotated[str | None, typer.Option(metavar="MODEL", help="Then train this, such as `default`.")] = None,
    runs: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the trained models.")] = Path("runs"),
    workers: Workers = None,
    scheduler: Scheduler = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Of the local Prefect server.  [default: 4200, if free]")
    ] = None,
) -> None:
    """Build on a timetable, then push and train if asked to. It runs until it is interrupted."""
    if public and not repo:
        raise typer.BadParameter("--public is about the repository that --repo names")
    timezone = _checked_zone(timezone)
    due = _next_run(cron, timezone)

    # What would fail tonight should fail now.
    from corpus import learn
    from corpus.ingest.recipes.loading import load_recipe
    from corpus.pipeline.run import default_out

    loaded, _ = load_recipe(recipe)
    if repo:
        from corpus.release.hub.repository import check_destination

        check_destination(repo)
    if train:
        learn.load_experiment(train)

    from flows.serving import deployment_name, serve_on_schedule

    folder = (out or default_out(loaded)).expanduser().resolve()
    parameters = {
        "recipe": _absolute(recipe),
        "out": str(folder),
        "repo": repo,
        "public": public,
        "model": train and _absolute(train),
        "runs": str(runs.expanduser().absolute()),
        "workers": workers,
        "scheduler": scheduler,
    }
    results.print(f"The next run is due on {due}")
    serve_on_schedule(deployment_name(folder), cron, timezone, parameters, port)


def _absolute(target: str) -> str:
    """A name in the catalog stays as it is."""
    path = Path(target).expanduser()
    return str(path.absolute()) if path.exists() else target


def _checked_zone(timezone: str | None) -> str:
    from difflib import get_close_matches

    from tzlocal import get_localzone_name

    timezone = timezone or get_localzone_name() or "UTC"
    if timezone not in (known := available_timezones()):
        near = [zone for zone in sorted(known) if zone.lower().endswith(f"/{timezone.lower()}")]
        near += get_close_matches(timezone, known, n=1)
        hint = f"did you mean {near[0]}?" if near else "write it like Asia/Baghdad"
        raise typer.BadParameter(f"{timezone} is not a time zone; {hint}", param_hint="--timezone")
    return timezone


def _next_run(cron: str, timezone: str) -> str:
    from datetime import datetime

    from cronsim import CronSim, CronSimError

    try:
        if len(cron.split()) != 5:
            raise CronSimError("it needs five fields: minute, hour, day, month and weekday")
        return f"{next(CronSim(cron, datetime.now(ZoneInfo(timezone)))):%a %d %b %Y at %H:%M}"
    except (CronSimError, StopIteration) as error:
        raise typer.BadParameter(f"'{cron}': {str(error) or 'that day never comes'}", param_hint="--cron") from None
