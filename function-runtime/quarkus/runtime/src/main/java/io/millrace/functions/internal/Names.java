package io.millrace.functions.internal;

import java.util.Locale;
import java.util.regex.Pattern;

/** A function's name in settings and commands. */
public final class Names {
    private static final Pattern VALID = Pattern.compile("(?=.{1,128}$)[a-z][a-z0-9]*(-[a-z0-9]+)*");

    private Names() {}

    public static String kebabCase(String name) {
        return name.replaceAll("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[^A-Za-z0-9$\\P{ASCII}]+", "-")
                .toLowerCase(Locale.ROOT)
                .replaceAll("^-|-$", "");
    }

    /** Whether environment variables can refer to it. */
    public static boolean isValid(String name) {
        return VALID.matcher(name).matches();
    }
}
