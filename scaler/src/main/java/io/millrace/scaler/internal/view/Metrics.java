package io.millrace.scaler.internal.view;

import io.millrace.scaler.internal.view.Snapshot.Figures;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** A snapshot in Prometheus' text format. What is not known is left out, so that it never reads as zero. */
final class Metrics {
    private final Snapshot snapshot;
    private final StringBuilder text = new StringBuilder();

    private Metrics(Snapshot snapshot) {
        this.snapshot = snapshot;
    }

    static String render(Snapshot snapshot) {
        Metrics metrics = new Metrics(snapshot);
        metrics.ofApp("leading", "1 if this scaler is the one that acts.", Stream.of(snapshot.leading() ? 1 : 0));
        metrics.ofApp(
                "probe_up", "1 if its latest round read all that it needed.", Stream.of(snapshot.probeUp() ? 1 : 0));
        metrics.ofApp(
                "instances_wanted",
                "How many instances the app should have.",
                snapshot.wanted().stream().boxed());
        metrics.ofFunctions(
                "instances_running",
                "Instances that run the function.",
                function -> function.sample().hosts().size());
        metrics.ofFunctions(
                "backlog_events",
                "Events that are still to be handled.",
                function -> function.sample().blind().isPresent()
                        ? Double.NaN
                        : function.sample().backlog());
        metrics.ofFunctions("arriving_per_second", "Events that arrive in a second.", Figures::arriving);
        metrics.ofFunctions("handled_per_second", "Events that are handled in a second.", Figures::completing);
        metrics.ofFunctions(
                "capacity_per_second",
                "Events that one instance can handle in a second; 0 until measured.",
                Figures::capacity);
        metrics.ofFunctions("dead_letters", "Dead letters in the store.", Figures::deadLetters);
        metrics.ofFunctions("expired_events", "Events that have ever expired unread.", Figures::expired);
        metrics.ofFunctions(
                "paused",
                "1 if an operator has paused the function.",
                function -> function.sample().paused() ? 1 : 0);
        metrics.ofFunctions(
                "failing",
                "1 if one of its partitions reports a fault.",
                function ->
                        function.sample().failing() || function.sample().blind().isPresent() ? 1 : 0);
        return metrics.text.toString();
    }

    private void ofApp(String name, String help, Stream<Integer> value) {
        gauge(name, help, value.map(number -> "} " + number));
    }

    private void ofFunctions(String name, String help, ToDoubleFunction<Figures> value) {
        gauge(
                name,
                help,
                snapshot.functions().stream()
                        .filter(function -> !Double.isNaN(value.applyAsDouble(function)))
                        .map(function -> ",function=" + quoted(function.sample().name()) + "} "
                                + value.applyAsDouble(function)));
    }

    private void gauge(String name, String help, Stream<String> lineEnds) {
        text.append("# HELP millrace_scaler_%s %s\n# TYPE millrace_scaler_%1$s gauge\n".formatted(name, help));
        lineEnds.forEach(end -> text.append("millrace_scaler_" + name + "{app=" + quoted(snapshot.app()) + end + "\n"));
    }

    private static String quoted(String label) {
        return '"' + label.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
}
