package io.millrace.benchmarks.internal.scaling;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A line chart as SVG. Its text takes the colour of what surrounds it.
 *
 * @param xLabel words for a value on the horizontal axis
 */
record Chart(String title, double xFrom, double xTo, DoubleFunction<String> xLabel, List<Line> lines) {
    public static final int WIDTH = 420;
    public static final int HEIGHT = 210;

    /** Told apart with any kind of colour vision, on light and dark. */
    private static final List<String> COLOURS = List.of("#1f7fd4", "#e07b00", "#1a9e77", "#b0609c");

    private static final int LEFT = 52;
    private static final int RIGHT = WIDTH - 12;
    private static final int TOP = 48;
    private static final int BOTTOM = HEIGHT - 24;
    private static final int GRID_LINES = 4;

    /** {@code dots} draws the points alone, unjoined. */
    public record Line(String name, double[] x, double[] y, boolean dots) {}

    public String svg(int left, int top) {
        double step = gridStep(lines.stream()
                .flatMapToDouble(line -> Arrays.stream(line.y()))
                .max()
                .orElse(0));
        StringBuilder svg = new StringBuilder(format(
                "<svg xmlns='http://www.w3.org/2000/svg' x='%d' y='%d' width='%d' height='%d' viewBox='0 0 %3$d %4$d' role='img' aria-label='%s' font-family='sans-serif' font-size='11' fill='currentColor'>",
                left, top, WIDTH, HEIGHT, escaped(title)));
        svg.append(format("<text x='4' y='16' font-size='14' font-weight='bold'>%s</text>", escaped(title)));
        for (int i = 0; i <= GRID_LINES; i++) {
            double y = y(i * step, step);
            svg.append(format(
                    "<path d='M%d %.1fH%d' stroke='currentColor' opacity='.15'/><text x='%d' y='%.1f' text-anchor='end'>%,.0f</text>",
                    LEFT, y, RIGHT, LEFT - 6, y + 4, i * step));
        }
        List<String> anchors = List.of("start", "middle", "end");
        for (int i = 0; i < anchors.size(); i++) {
            double value = xFrom + i * (xTo - xFrom) / 2;
            svg.append(format(
                    "<text x='%.1f' y='%d' text-anchor='%s'>%s</text>",
                    x(value), HEIGHT - 8, anchors.get(i), escaped(xLabel.apply(value))));
        }
        int legendAt = LEFT;
        for (int i = 0; i < lines.size(); i++) {
            svg.append(draw(lines.get(i), COLOURS.get(i), step));
            svg.append(format(
                    "<text x='%d' y='34'><tspan fill='%s'>■</tspan> %s</text>",
                    legendAt, COLOURS.get(i), escaped(lines.get(i).name())));
            legendAt += 24 + 6 * lines.get(i).name().length();
        }
        return svg.append("</svg>").toString();
    }

    private String draw(Line line, String colour, double step) {
        String path = IntStream.range(0, line.x().length)
                .mapToObj(i -> format(
                        "%s%.1f %.1f%s",
                        i == 0 || line.dots() ? "M" : "L",
                        x(line.x()[i]),
                        y(line.y()[i], step),
                        line.dots() ? "h0" : ""))
                .collect(joining());
        return format(
                "<path d='%s' fill='none' stroke='%s' stroke-width='%d' stroke-linejoin='round' stroke-linecap='round'/>",
                path, colour, line.dots() ? 7 : 2);
    }

    private double x(double value) {
        return LEFT + (RIGHT - LEFT) * (value - xFrom) / Math.max(1e-9, xTo - xFrom);
    }

    private static double y(double value, double step) {
        return BOTTOM - (BOTTOM - TOP) * value / (GRID_LINES * step);
    }

    /** The least of 1, 2, 5, 10, 20 and so on that lets the grid reach the highest value. */
    private static double gridStep(double highest) {
        double power = Math.pow(10, Math.floor(Math.log10(Math.max(1, highest / GRID_LINES))));
        return Stream.of(1, 2, 5)
                .map(factor -> factor * power)
                .filter(step -> GRID_LINES * step >= highest)
                .findFirst()
                .orElse(10 * power);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace("'", "&#39;");
    }
}
