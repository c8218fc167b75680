package io.millrace.functions.internal;

import static java.util.stream.Collectors.joining;

import jakarta.enterprise.inject.spi.DefinitionException;
import java.util.Set;
import java.util.TreeSet;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.MethodInfo;

/** Gathers what is wrong with an app's functions, so that one build reports it all. */
public final class Mistakes {
    private final Set<String> found = new TreeSet<>();

    public void add(MethodInfo method, String problem, String fix) {
        found.add("%s.%s() %s. %s.".formatted(method.declaringClass().name(), method.name(), problem, fix));
    }

    public void add(ClassInfo type, String problem, String fix) {
        found.add("%s %s. %s.".formatted(type.name(), problem, fix));
    }

    /** For one that is about several functions. */
    public void add(String problem, String fix) {
        found.add(problem + ". " + fix + ".");
    }

    public void failIfAny() {
        if (!found.isEmpty()) {
            DefinitionException failure =
                    new DefinitionException("Millrace found %d mistake%s in this app's functions:%s"
                            .formatted(
                                    found.size(),
                                    found.size() == 1 ? "" : "s",
                                    found.stream()
                                            .map(mistake -> "\n  - " + mistake)
                                            .collect(joining())));
            // The fault is in the user's code, and our stack would only bury the list.
            failure.setStackTrace(new StackTraceElement[0]);
            throw failure;
        }
    }
}
