"""All that imports Dagster: assets, IO manager, resources, checks, jobs, schedule, sensor."""
