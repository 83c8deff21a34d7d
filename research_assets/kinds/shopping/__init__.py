"""Which product, hotel, restaurant or service to choose."""
