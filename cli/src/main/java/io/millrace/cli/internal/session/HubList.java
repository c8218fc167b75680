package io.millrace.cli.internal.session;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The {@code --hub} option of the commands that start a local hub. */
public final class HubList {
    public static final int DEFAULT_PARTITIONS = 4;

    private static final Pattern HUB = Pattern.compile("([^:]+)(?::(\\d{1,9}))?");

    @Option(
            names = "--hub",
            paramLabel = "NAME:PARTITIONS",
            description = "A hub for the local hub to create unless it has it. Repeat for more.")
    List<String> hubs = new ArrayList<>();

    public Map<String, Integer> partitionsByHub() {
        Map<String, Integer> partitions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String hub : hubs) {
            Matcher parts = HUB.matcher(hub);
            if (!parts.matches()) {
                throw new IllegalArgumentException("--hub " + hub + " is not NAME:PARTITIONS, as in --hub readings:4.");
            }
            partitions.put(
                    parts.group(1), parts.group(2) == null ? DEFAULT_PARTITIONS : Integer.parseInt(parts.group(2)));
        }
        return partitions;
    }
}
