"""The made-up tables and the notebook that the briefs are about."""

import base64
import io

import nbformat
import numpy as np
import pandas as pd
from matplotlib.figure import Figure


def orders(count=60_000):
    """Two years of a shop's orders, with column names as a spreadsheet has them."""
    random = np.random.default_rng(2)
    day = pd.Timestamp("2025-01-01") + pd.to_timedelta((random.power(1.2, count) * 730).astype(int), "D")
    kind = random.choice(5, count, p=[0.3, 0.25, 0.2, 0.15, 0.1])
    revenue = random.gamma(2, 18 + kind * 14).round(2)
    return pd.DataFrame(
        {
            "Order date": day,
            "Region": random.choice(["North", "South", "East", "West"], count, p=[0.35, 0.3, 0.2, 0.15]),
            "Category": np.array(["Tea", "Coffee", "Cups", "Kettles", "Grinders"])[kind],
            "Net revenue": revenue,
            "Cost": (revenue * random.normal(0.52 + kind * 0.04, 0.05)).round(2),
        }
    )


def tickets(count=20_000):
    """A year of a help desk's tickets. One that is open has no hours and no rating."""
    random = np.random.default_rng(3)
    team, is_open = random.integers(0, 4, count), random.random(count) < 0.07
    hours = random.lognormal(2.2 + team * 0.25, 0.8).round(1)
    rating = np.clip(random.normal(4.7 - hours / 45, 0.7).round(), 1, 5)
    return pd.DataFrame(
        {
            "opened": pd.Timestamp("2026-01-01") + pd.to_timedelta(random.integers(0, 365 * 1440, count), "min"),
            "team": np.array(["账单", "物流", "退货", "技术"])[team],
            "channel": random.choice(["电话", "邮件", "在线"], count),
            "hours_to_close": np.where(is_open, np.nan, hours),
            "rating": np.where(is_open, np.nan, rating),
        }
    )


def write_analysis(path, tables):
    """An executed notebook about the flights. Gives the figures that its text states."""
    flights = tables["flights"].merge(tables["carriers"]).dropna()
    flights["on_time"] = flights.delay < 15
    hourly, airlines = flights.groupby("hour").delay.mean(), flights.groupby("airline").on_time.mean().sort_values()
    weekdays = flights.groupby(flights.day.dt.day_name().str[:3]).delay.mean()
    weekdays = weekdays[["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]]
    share, text = flights.on_time.mean(), nbformat.v4.new_markdown_cell
    cells = [
        text(f"# Why flights run late\n\nIn the first half of 2026, {share:.1%} of flights left on time, which is "
             "less than 15 minutes late. The goal is 80%. The data is simulated."),
        text(f"## Delays build through the day\n\nThe mean delay rises from {hourly[6]:.1f} minutes at 06:00 to "
             f"{hourly[21]:.1f} at 21:00."),
        _plot(hourly, "line", "ylabel", "Mean delay (minutes)"),
        text(f"## Friday is the worst day\n\nFridays average {weekdays['Fri']:.1f} minutes."),
        _plot(weekdays, "bar", "ylabel", "Mean delay (minutes)"),
        text(f"## Airlines differ\n\n{airlines.index[-1]} is on time for {airlines.iloc[-1]:.1%} of its flights, and "
             f"{airlines.index[0]} for {airlines.iloc[0]:.1%}."),
        _plot(airlines * 100, "barh", "xlabel", "On time (%)"),
        text("## What to do\n\nAdd slack to evening turnarounds, and staff Fridays first. Cancelled flights are left "
             "out, and weather is not in the data."),
    ]  # fmt: skip
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    return {"on time": share, "evening delay": hourly[21], "Friday's delay": weekdays["Fri"]}


def _plot(series, kind, axis, label):
    figure = Figure((8, 4), dpi=150, layout="constrained")
    series.plot(kind=kind, ax=figure.subplots(), rot=0, **{axis: label})
    figure.savefig(png := io.BytesIO(), format="png")
    output = nbformat.v4.new_output("display_data", {"image/png": base64.b64encode(png.getvalue()).decode()})
    return nbformat.v4.new_code_cell(f"summary.plot.{kind}({axis}={label!r});", execution_count=1, outputs=[output])
