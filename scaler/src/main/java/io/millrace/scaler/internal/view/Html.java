package io.millrace.scaler.internal.view;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.stream.Stream;

/** Keeps text as text in a page. */
final class Html {
    private Html() {}

    static String text(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }

    static String row(String cell, Object... values) {
        return Stream.of(values)
                .map(value -> "<" + cell + ">" + text(value.toString()) + "</" + cell + ">")
                .collect(joining("", "<tr>", "</tr>"));
    }

    static String number(double value) {
        return String.format(Locale.ROOT, "%,.0f", value);
    }
}
