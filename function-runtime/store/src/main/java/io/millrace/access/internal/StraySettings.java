package io.millrace.access.internal;

import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Spelling;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Finds the settings that a slip in a name has made useless. */
public final class StraySettings {
    private static final String PREFIX = "MILLRACE_";

    /** Kubernetes sets these for each service whose name starts as ours do. */
    private static final Pattern OF_A_SERVICE = Pattern.compile(".*_(SERVICE_(HOST|PORT)|PORT)(_.*)?");

    private StraySettings() {}

    /**
     * A sentence about each of our settings that is none of the known ones.
     *
     * @param known as they are written, with {@code *} for any name
     */
    public static List<String> find(Iterable<String> settings, Collection<String> known) {
        // A config lists an environment variable under two spellings.
        Map<String, String> ours = new TreeMap<>();
        for (String setting : settings) {
            if (setting.regionMatches(true, 0, PREFIX, 0, PREFIX.length() - 1) && !setting.contains("*")) {
                ours.merge(variable(setting), setting, (first, second) -> variable(setting));
            }
        }
        List<String> variables = known.stream().map(StraySettings::variable).toList();
        return ours.entrySet().stream()
                .filter(found -> found.getKey().startsWith(PREFIX)
                        && !OF_A_SERVICE.matcher(found.getKey()).matches())
                .filter(found -> variables.stream().noneMatch(variable -> fits(found.getKey(), variable)))
                .map(found -> Failures.oneLine(found.getValue()) + " is no setting of Millrace, so it has no effect."
                        + Spelling.nearest(found.getKey(), variables)
                                .map(meant -> " Did you mean " + meant + "?")
                                .orElse(""))
                .toList();
    }

    /** The same for a program that shares its environment with an app, and so knows only some of the settings. */
    public static List<String> nearMisses(Iterable<String> settings, Collection<String> known) {
        return find(settings, known).stream()
                .filter(sentence -> sentence.endsWith("?"))
                .toList();
    }

    private static boolean fits(String variable, String known) {
        return known.endsWith("*")
                ? variable.startsWith(known.substring(0, known.length() - 1))
                : variable.equals(known);
    }

    private static String variable(String name) {
        return name.endsWith("*")
                ? Settings.variable(name.substring(0, name.length() - 1)) + "*"
                : Settings.variable(name.replace("\"", ""));
    }
}
