"""The kinds of panel that the dashboards are made of, on Grafana's Foundation SDK."""

from string import ascii_uppercase

from grafana_foundation_sdk.builders import (
    bargauge,
    common,
    dashboard,
    prometheus,
    stat,
    timeseries,
)
from grafana_foundation_sdk.models import common as options
from grafana_foundation_sdk.models import dashboard as model
from grafana_foundation_sdk.models.prometheus import PromQueryFormat

SOURCE = model.DataSourceRef("prometheus", "prometheus")
Panel = stat.Panel | timeseries.Panel | bargauge.Panel


def board(uid: str, title: str, *panels: Panel) -> dashboard.Dashboard:
    others = dashboard.DashboardLink("corrag").type(model.DashboardLinkType.DASHBOARDS)
    built = (
        dashboard.Dashboard(title)
        .uid(f"corrag-{uid}")
        .tags(["corrag"])
        .time("now-6h", "now")
        .refresh("30s")
        .tooltip(model.DashboardCursorSync.CROSSHAIR)
        .link(others.tags(["corrag"]).keep_time(True))
    )
    for number, panel in enumerate(panels, 1):
        built.with_panel(panel.id(number))
    return built


def choice_of(label: str) -> dashboard.QueryVariable:
    return (
        dashboard.QueryVariable(label)
        .datasource(SOURCE)
        .query(f'label_values(up{{job="corrag"}}, {label})')
        .refresh(model.VariableRefresh.ON_TIME_RANGE_CHANGED)
        .multi(True)
        .include_all(True)
        .all_value(".+")
        .current(model.VariableOption(text="All", value="$__all"))
    )


def figure(
    title: str,
    unit: str,
    query: str,
    about: str = "",
    most: float | None = None,
    least: float | None = None,
) -> stat.Panel:
    """One number, for the whole time range. It is red past `most` or under `least`."""
    return (
        _named(stat.Panel(), title, unit, about)
        .with_target(_query(query.replace("$__rate_interval", "$__range")).ref_id("A").instant())
        .reduce_options(common.ReduceDataOptions().calcs(["lastNotNull"]))
        .graph_mode(options.BigValueGraphMode.NONE)
        .thresholds(_limits(most, least))
        .no_value("–")
        .span(4)
        .height(4)
    )


def chart(
    title: str, unit: str, lines: dict[str, str], about: str = "", span: int = 8
) -> timeseries.Panel:
    """`lines` are queries, by their legends."""
    legend = common.VizLegendOptions().show_legend(True).placement(options.LegendPlacement.BOTTOM)
    return (
        _named(timeseries.Panel(), title, unit, about)
        .targets(
            [
                _query(query).legend_format(name).ref_id(letter).range()
                for letter, (name, query) in zip(ascii_uppercase, lines.items(), strict=False)
            ]
        )
        .legend(legend.display_mode(options.LegendDisplayMode.LIST))
        .tooltip(common.VizTooltipOptions().mode(options.TooltipDisplayMode.MULTI))
        .interval("1m")
        .fill_opacity(10)
        .min(0)
        .span(span)
        .height(8)
    )


def spread(title: str, histogram: str, about: str = "") -> bargauge.Panel:
    """A bar for each bucket, over the whole time range."""
    query = _query(f'sum by (le) (increase({histogram}_bucket{{le!="+Inf"}}[$__range]))')
    query.format(PromQueryFormat.HEATMAP).legend_format("{{le}}").ref_id("A").instant()
    return (
        _named(bargauge.Panel(), title, "short", about)
        .with_target(query)
        .reduce_options(common.ReduceDataOptions().calcs(["lastNotNull"]))
        .orientation(options.VizOrientation.VERTICAL)
        .thresholds(_limits(None, None))
        .decimals(0)
        .min(0)
        .span(8)
        .height(8)
    )


def _named(panel, title: str, unit: str, about: str):
    return panel.title(title).description(about).unit(unit).datasource(SOURCE)


def _query(expression: str) -> prometheus.Dataquery:
    return prometheus.Dataquery().datasource(SOURCE).expr(expression)


def _limits(most: float | None, least: float | None) -> dashboard.ThresholdsConfig:
    steps = [(None, "green")] if least is None else [(None, "red"), (least, "green")]
    steps += [] if most is None else [(most, "red")]
    thresholds = dashboard.ThresholdsConfig().mode(model.ThresholdsMode.ABSOLUTE)
    return thresholds.steps([model.Threshold(*step) for step in steps])
