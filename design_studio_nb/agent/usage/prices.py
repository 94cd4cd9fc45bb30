"""What a model costs: the user's own figures, else those that genai-prices ships."""

from ...settings import Price, Settings
from ..models.providers import OWN_SERVERS, Connection

_SAMPLE = 1000
_LISTED_AS = {"bedrock": "aws", "vertex": "google"}


def price_of(model: Connection, settings: Settings) -> Price | None:
    """Dollars a million tokens for a short request made now. None is unknown."""
    samples = ((_SAMPLE, 0, 0), (0, _SAMPLE, 0), (_SAMPLE, 0, _SAMPLE))
    costs = [cost_of(model, settings, *sample) for sample in samples]
    rates = [round(cost * 1e6 / _SAMPLE, 6) for cost in costs if cost is not None]
    return Price(input=rates[0], output=rates[1], cached=rates[2]) if len(rates) == len(samples) else None


def cost_of(
    model: Connection, settings: Settings, sent: int, received: int, cached: int, written: int = 0
) -> float | None:
    """`sent` includes the tokens that were `cached`, and those `written` to the cache."""
    if own := settings.prices.get(model.label):
        cached_rate = own.input if own.cached is None else own.cached
        return (max(sent - cached, 0) * own.input + cached * cached_rate + received * own.output) / 1e6
    if model.provider.id in OWN_SERVERS:  # A familiar name there says nothing of what it costs.
        return None
    from genai_prices import Usage, calc_price

    used = Usage(input_tokens=sent, output_tokens=received, cache_read_tokens=cached, cache_write_tokens=written)
    try:
        price = calc_price(used, model.model, provider_id=_LISTED_AS.get(model.provider.id, model.provider.id))
    except (LookupError, ValueError):
        return None
    # A router is listed at nothing, though the model that it picks is not free.
    return float(price.total_price) if price.total_price > 0 or model.model.endswith(":free") else None
