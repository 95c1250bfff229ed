"""Rewrites prices.csv from the latest genai-prices. Run it before each release:

    pip install --upgrade genai-prices && python engine/internal/model/prices/renew.py
"""

import csv
from datetime import UTC, date, datetime, time
from importlib.metadata import distribution
from pathlib import Path

from genai_prices.data import providers

# Each provider's own host, and what its own models' names start with.
HOSTS = {
    "anthropic": ("api.anthropic.com", "claude"),
    "deepseek": ("api.deepseek.com", "deepseek"),
    "google": ("generativelanguage.googleapis.com", "gemini"),
    "openai": ("api.openai.com", ""),
}
FLEX = {"service_tier": "flex"}


def exact_names(match):
    """Patterns are left out: a name that only looks like a listed one may cost more."""
    for clause in getattr(match, "or_", []):
        yield from exact_names(clause)
    if hasattr(match, "equals"):
        yield match.equals.lower()


def days_of_change(model, today):
    """Today, and each later day on which an announced price starts."""
    conditions = model.prices if isinstance(model.prices, list) else []
    starts = [getattr(c.constraint, "start_date", today) for c in conditions + (model.price_variants or [])]
    return sorted({max(start, today) for start in [today, *starts]})


def rates(model, day, context=None):
    """The input and output price of a short prompt, at the day's dearest hour."""
    hours = [model.get_prices(datetime.combine(day, time(hour, 45), UTC), context) for hour in range(24)]

    def dearest(key):
        prices = [getattr(hour, key, None) or 0 for hour in hours]
        return max(float(getattr(price, "base", price)) for price in prices)

    return dearest("input_mtok"), dearest("output_mtok")


def flex_rates(provider, model, day):
    standard, flex = rates(model, day), rates(model, day, FLEX)
    if flex != standard:
        return flex
    # Google states one discount for the tier, and the package lists it for only the newest models.
    if provider.id == "google" and standard[1] > 0:
        return standard[0] / 2, standard[1] / 2
    return 0, 0


def rows(today):
    for provider in providers:
        if provider.id not in HOSTS:
            continue
        host, prefix = HOSTS[provider.id]
        names = {name for model in provider.models for name in [model.id.lower(), *exact_names(model.match)]}
        for name in sorted(names):
            model = provider.find_model(name)
            if model is None or not name.startswith(prefix) or rates(model, today)[0] == 0:
                continue
            for day in days_of_change(model, today):
                prices = [*rates(model, day), *flex_rates(provider, model, day)]
                yield [host, name, day, *(f"{price:g}" for price in prices)]


def main():
    today, package, folder = date.today(), distribution("genai-prices"), Path(__file__).parent
    with open(folder / "prices.csv", "w", newline="") as out:
        out.write(f"# From genai-prices {package.version}, by Pydantic, under the MIT licence in LICENSE. Written by renew.py.\n")
        out.write("# US dollars for a million tokens. The earliest date is the day of the list. A flex price of 0 is none.\n")
        out.write("# host,model,from,input,output,flex_input,flex_output\n")
        csv.writer(out, lineterminator="\n").writerows(rows(today))
    (folder / "LICENSE").write_text(package.read_text("licenses/LICENSE"))


main()
