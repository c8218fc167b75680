package io.millrace.scaler.internal.view;

import static java.util.stream.Collectors.joining;

import io.millrace.scaler.internal.policy.Sample.PartitionSample;
import io.millrace.scaler.internal.view.Snapshot.Figures;
import io.millrace.scaler.internal.view.Snapshot.Point;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The scaler's one page. It has no script, and reloads itself. */
final class Dashboard {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final String HEAD = """
            <!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
            <meta http-equiv="refresh" content="4"><link rel="icon" href="data:,"><style>
            :root { color-scheme: light dark; font: 14px/1.5 system-ui, sans-serif }
            body { max-width: 1300px; margin: 24px auto; padding: 0 16px }
            h1 { font-size: 22px; margin: 0 } h2 { font-size: 16px; margin: 24px 0 4px }
            #charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(300px, 1fr)); gap: 16px; margin-top: 20px }
            svg { width: 100%; height: auto } p { margin: 4px 0 }
            table { border-collapse: collapse; width: 100% }
            th, td { text-align: left; vertical-align: top; padding: 4px 24px 4px 0; border-bottom: 1px solid #8884 }
            th { font-weight: 600; opacity: .7; white-space: nowrap } .alarm { color: #d33; font-weight: 600 }
            </style>
            """;

    private Dashboard() {}

    static String render(Snapshot snapshot) {
        String app = Html.text(snapshot.app().isEmpty() ? "Millrace" : snapshot.app());
        String count = snapshot.wanted().stream()
                .mapToObj(wanted -> ": " + wanted + (wanted == 1 ? " instance" : " instances"))
                .findFirst()
                .orElse("");
        return HEAD + "<title>" + app + "</title><h1>" + app + count + "</h1>"
                + "<p id='reason'" + (snapshot.probeUp() ? "" : " class='alarm'") + ">" + Html.text(snapshot.reason())
                + "</p>"
                + (snapshot.history().isEmpty() ? "" : charts(snapshot.history()))
                + snapshot.functions().stream().map(Dashboard::function).collect(joining())
                + "<h2>Decisions</h2><table id='decisions'>" + Html.row("th", "Time (UTC)", "Instances", "Why")
                + snapshot.decisions().stream()
                        .map(logged -> Html.row(
                                "td",
                                TIME.format(logged.time()),
                                logged.decision().instances(),
                                logged.decision().reason()))
                        .collect(joining())
                + "</table></html>";
    }

    private static String charts(List<Point> history) {
        double[] times = history.stream()
                .mapToDouble(point -> point.time().toEpochMilli())
                .toArray();
        BiFunction<String, ToDoubleFunction<Point>, Chart.Line> line = (name, value) ->
                new Chart.Line(name, times, history.stream().mapToDouble(value).toArray(), false);
        BiFunction<String, List<Chart.Line>, String> chart = (title, lines) -> new Chart(
                        title,
                        times[0],
                        times[times.length - 1],
                        millis -> TIME.format(Instant.ofEpochMilli((long) millis)),
                        lines)
                .svg(0, 0);
        return "<div id='charts'>"
                + chart.apply("Backlog", List.of(line.apply("events waiting", Point::backlog)))
                + chart.apply(
                        "Events a second",
                        List.of(line.apply("arriving", Point::arriving), line.apply("handled", Point::completing)))
                + chart.apply(
                        "Instances",
                        List.of(line.apply("wanted", Point::wanted), line.apply("running", Point::running)))
                + "</div>";
    }

    private static String function(Figures function) {
        List<PartitionSample> partitions = function.sample().partitions();
        Map<String, List<Integer>> byOwner = IntStream.range(0, partitions.size())
                .boxed()
                .collect(Collectors.groupingBy(i -> partitions.get(i).owner(), TreeMap::new, Collectors.toList()));
        String state =
                function.sample().paused() ? " (paused)" : function.sample().failing() ? " (failing)" : "";
        return "<h2>" + Html.text(function.sample().name()) + state + "</h2><p>Backlog "
                + Html.number((double) function.sample().backlog())
                + (function.capacity() > 0
                        ? ". One instance does " + Html.number(function.capacity()) + " events a second"
                        : "")
                + ". <span" + (function.deadLetters() > 0 ? " class='alarm'" : "") + ">Dead letters: "
                + Html.number((double) function.deadLetters()) + "</span></p>"
                + "<table class='owners'>" + Html.row("th", "Owner", "Partitions", "Backlog")
                + byOwner.entrySet().stream()
                        .map(owner -> Html.row(
                                "td",
                                owner.getKey().isEmpty() ? "nobody" : owner.getKey(),
                                owner.getValue().stream().map(String::valueOf).collect(joining(", ")),
                                Html.number(owner.getValue().stream()
                                        .mapToDouble(
                                                i -> (double) partitions.get(i).backlog())
                                        .sum())))
                        .collect(joining())
                + "</table>";
    }
}
