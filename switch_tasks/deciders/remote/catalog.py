"""Windows and prices of hosted models, from the list that comes with the `genai-prices` package."""

from datetime import UTC, datetime
from typing import Any

_PRICES = {
    "price": "input_mtok",
    "output_price": "output_mtok",
    "cached_price": "cache_read_mtok",
    "cache_write_price": "cache_write_mtok",
}


def listed_limits(url: str, model: str) -> dict[str, Any]:
    """What is listed for the model at this address, by the names in `Limits`. It needs no network."""
    if not url.startswith("https:"):
        return {}
    from genai_prices.data_snapshot import get_snapshot
    from genai_prices.types import TieredPrices

    try:
        _, listed = get_snapshot().find_provider_model(model, None, None, url)
    except LookupError:
        return {}
    prices = listed.get_prices(datetime.now(UTC))
    limits: dict[str, Any] = {"price": 0.0}  # A free model is listed with no prices.
    windows = [listed.context_window] if listed.context_window else []
    for name, unit in _PRICES.items():
        price = getattr(prices, unit)
        if isinstance(price, TieredPrices):
            windows += [tier.start for tier in price.tiers]  # Longer prompts cost more for each token.
            price = price.base
        if price is not None:
            limits[name] = float(price)
    return limits | ({"window": min(windows)} if windows else {})
