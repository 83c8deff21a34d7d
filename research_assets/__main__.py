"""`python -m research_assets` is the `research` command."""

from research_assets.cli.main import main

main()
