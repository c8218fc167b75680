package io.millrace.host.internal.view;

import io.millrace.common.internal.Problem;
import io.millrace.host.internal.records.Live;
import io.millrace.host.internal.records.Member;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * An app at one moment.
 *
 * @param name empty until a host has described it
 * @param hosts those that are alive
 */
public record AppView(String name, Instant storeTime, Live live, List<Member> hosts, List<FunctionView> functions) {
    public static final AppView UNKNOWN = new AppView("", Instant.EPOCH, Live.EMPTY, List.of(), List.of());

    /** What needs a person. An app that is idle at zero instances, or paused on purpose, has nothing here. */
    public List<Problem> problems(Duration maxAge) {
        return Stream.concat(
                        hosts.stream()
                                .flatMap(host -> host.troubles().stream()
                                        .map(trouble -> trouble.problem().after(host.id() + ":"))),
                        functions.stream().flatMap(function -> function.problems(storeTime, maxAge).stream()))
                .toList();
    }
}
