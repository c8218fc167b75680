package io.millrace.functions.deployment.internal;

import io.millrace.api.Hopping;
import io.millrace.api.Session;
import io.millrace.api.Tumbling;
import io.millrace.common.internal.Durations;
import io.millrace.functions.internal.Mistakes;
import io.millrace.functions.internal.StatefulDescription.WindowShape;
import io.millrace.state.internal.time.Windows;
import java.lang.annotation.Annotation;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jboss.jandex.AnnotationInstance;
import org.jboss.jandex.AnnotationValue;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.MethodInfo;

/** Reads the window annotations of a {@code @Stateful} class. */
record WindowFinder(ClassInfo type, Mistakes mistakes) {
    static final Set<Class<? extends Annotation>> ANNOTATIONS = Set.of(Tumbling.class, Hopping.class, Session.class);

    private static final Duration LONGEST = Duration.ofDays(3660);

    static boolean hasWindow(MethodInfo method) {
        return ANNOTATIONS.stream().anyMatch(method::hasDeclaredAnnotation);
    }

    /** The attribute as text, which is empty if it is left out. */
    static String attribute(AnnotationInstance annotation, String name) {
        AnnotationValue value = annotation.value(name);
        return value == null ? "" : value.asString();
    }

    /** In milliseconds. The result means nothing if a mistake was added. */
    static long length(MethodInfo method, String what, String text, Mistakes mistakes) {
        Optional<Duration> length =
                Durations.parse(text.strip()).filter(parsed -> parsed.isPositive() && parsed.compareTo(LONGEST) <= 0);
        if (length.isEmpty()) {
            mistakes.add(
                    method,
                    "has the " + what + " '" + text + "'",
                    "Write a number and one of ms, s, m, h and d, such as 5m, for up to ten years");
        }
        return length.orElse(LONGEST).toMillis();
    }

    Optional<WindowShape> find(List<MethodInfo> triggers) {
        type.methods().stream()
                .filter(method -> hasWindow(method) && !triggers.contains(method) && !method.isSynthetic())
                .forEach(method -> mistakes.add(
                        method, "has a window but no trigger", "Move the window's annotation to the trigger's method"));
        Optional<WindowShape> first = Optional.empty();
        for (MethodInfo method :
                triggers.stream().filter(WindowFinder::hasWindow).toList()) {
            WindowShape shape = shapeOf(method);
            if (ANNOTATIONS.stream().filter(method::hasDeclaredAnnotation).count() > 1
                    || !first.orElse(shape).equals(shape)) {
                mistakes.add(
                        method,
                        "has a second kind of window in its class",
                        "Keep to one, and use another class and consumerGroup for the other");
            }
            first = first.or(() -> Optional.of(shape));
        }
        return first;
    }

    private WindowShape shapeOf(MethodInfo method) {
        AnnotationInstance tumbling = method.declaredAnnotation(Tumbling.class);
        AnnotationInstance session = method.declaredAnnotation(Session.class);
        if (tumbling != null) {
            long size =
                    length(method, "window size", attribute(tumbling, "value") + attribute(tumbling, "size"), mistakes);
            return new WindowShape(false, size, size);
        }
        if (session != null) {
            String max = attribute(session, "max");
            return new WindowShape(
                    true,
                    max.isEmpty() ? Windows.Sessions.NO_MAX : length(method, "session max", max, mistakes),
                    length(method, "session gap", attribute(session, "gap"), mistakes));
        }
        AnnotationInstance hopping = method.declaredAnnotation(Hopping.class);
        long size = length(method, "window size", attribute(hopping, "size"), mistakes);
        long every = length(method, "window step", attribute(hopping, "every"), mistakes);
        if (every > size) {
            mistakes.add(
                    method,
                    "has windows with gaps between them, whose events would be in none",
                    "Make 'every' no longer than 'size'");
        } else if (Math.ceilDiv(size, every) > Windows.Fixed.MAX_OVERLAP) {
            mistakes.add(
                    method,
                    "would put each event in over " + Windows.Fixed.MAX_OVERLAP + " windows",
                    "Make 'every' longer");
        }
        return new WindowShape(false, size, every);
    }
}
