"""Commands for the local models."""

import click

from grading.graders.agents import prepare_local_models


@click.group()
def models() -> None:
    """The local models, which are kept in the Hugging Face cache."""


@models.command()
def fetch() -> None:
    """Download and convert the models now, so that no later command needs the network."""
    prepare_local_models()
    click.echo("The models are ready.")
