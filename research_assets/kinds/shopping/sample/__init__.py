"""The demo's invented web."""

QUERY = "family hotel in Mallorca in July with pool under 200 EUR"
SEARCH_URL = "https://search.example"
