package io.millrace.scaler.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.ledger.internal.AppLedger;
import io.millrace.ledger.internal.Scaling;
import io.millrace.ledger.internal.Stored;
import io.millrace.scaler.internal.policy.Bounds;
import io.millrace.scaler.internal.policy.Decision;
import io.millrace.scaler.internal.policy.Demand;
import io.millrace.scaler.internal.policy.Policy;
import io.millrace.scaler.internal.policy.Sample;
import io.millrace.scaler.internal.probe.Probe;
import io.millrace.scaler.internal.targets.Leadership;
import io.millrace.scaler.internal.targets.Target;
import io.millrace.scaler.internal.view.Snapshot;
import io.millrace.scaler.internal.view.Snapshot.FunctionView;
import io.millrace.scaler.internal.view.Snapshot.Point;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries the policy's decisions out, one round at a time. One thread runs it; any may look at its {@link #snapshot}. */
public final class Scaler {
    public static final Duration ROUND = Duration.ofSeconds(2);

    private final Probe probe;
    private final Target target;
    private final Leadership leadership;
    private final Bounds bounds;
    private final Consumer<String> log;
    private final Logbook logbook = new Logbook();
    private final Publication publication = new Publication();
    private volatile Snapshot snapshot = Snapshot.STARTING;

    /** Null while another scaler leads, so that a new leader starts from the count that it finds. */
    private @Nullable Policy policy;

    private @Nullable String leadersVersion;
    private @Nullable Duration leaderHeardAt;

    public Scaler(Probe probe, Target target, Leadership leadership, Bounds bounds, Consumer<String> log) {
        this.probe = probe;
        this.target = target;
        this.leadership = leadership;
        this.bounds = bounds;
        this.log = log;
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    /** Runs rounds until the thread is interrupted. */
    public void run() throws InterruptedException {
        long start = System.nanoTime();
        while (true) {
            Duration began = Duration.ofNanos(System.nanoTime() - start);
            round(began, Instant.now());
            Thread.sleep(Math.max(
                    1, began.plus(ROUND).minusNanos(System.nanoTime() - start).toMillis()));
        }
    }

    /** {@code now} is on a steady clock; {@code time} is only shown. */
    public void round(Duration now, Instant time) {
        try {
            if (leadership.leads(now)) {
                lead(now, time);
            } else {
                standBy(now);
            }
        } catch (IOException failure) {
            String reason = "The count stays as it is. " + failure.getMessage();
            if (!reason.equals(snapshot.reason())) {
                log.accept(reason);
            }
            // We may have lost the lead meanwhile, and then our count is not the one to serve.
            show(false, OptionalInt.empty(), reason, false, List.of());
            policy = null;
        }
    }

    private void lead(Duration now, Instant time) throws IOException {
        Target.State state = target.state();
        int instances = state.instances().isPresent() ? state.instances().getAsInt() : lastWanted(now);
        Sample sample = probe.sample(now, instances, state.version());
        Policy next = requireNonNullElse(policy, Policy.startingAt(now, instances, bounds))
                .next(sample);
        Decision decision = next.decision();
        policy = next;
        // A slow probe may have outlasted the lease.
        if (decision.instances() != instances && !leadership.leads(now)) {
            return;
        }
        target.scaleTo(decision.instances());

        boolean isNew = logbook.add(time, decision);
        if (isNew) {
            log.accept(decision.instances()
                    + (decision.instances() == 1 ? " instance. " : " instances. ")
                    + decision.reason());
        }
        List<FunctionView> functions = sample.functions().stream()
                .map(function -> view(function, requireNonNull(next.demands().get(function.name()))))
                .toList();
        if (sample.fault().isEmpty()) {
            logbook.add(new Point(
                    time,
                    functions.stream()
                            .mapToLong(function -> function.sample().backlog())
                            .sum(),
                    functions.stream().mapToDouble(FunctionView::arriving).sum(),
                    functions.stream().mapToDouble(FunctionView::completing).sum(),
                    decision.instances(),
                    probe.members().size()));
        }
        show(
                true,
                OptionalInt.of(decision.instances()),
                decision.reason(),
                sample.fault().isEmpty(),
                functions);
        try {
            publication.update(probe, next, state, isNew, now);
        } catch (IOException storeDown) {
            // The next probe meets the same fault, and reports it.
        }
    }

    /** What an outside autoscaler was last told, by us or by the scaler before us. */
    private int lastWanted(Duration now) throws IOException {
        if (policy != null) {
            return policy.decision().instances();
        }
        probe.readLive(now);
        return probe.live()
                .scaling()
                .map(stored -> stored.value().instances())
                .orElse(probe.members().size());
    }

    private void standBy(Duration now) throws IOException {
        policy = null;
        probe.readLive(now);
        Optional<Stored<Scaling>> leaders = probe.live().scaling();
        String version = leaders.map(Stored::version).orElse("");
        if (leadersVersion != null && !version.equals(leadersVersion)) {
            leaderHeardAt = now;
        }
        leadersVersion = version;
        boolean fresh =
                leaderHeardAt != null && now.minus(leaderHeardAt).compareTo(Publication.INTERVAL.multipliedBy(3)) < 0;
        Optional<Scaling> current = leaders.filter(unused -> fresh).map(Stored::value);
        show(
                false,
                current.stream().mapToInt(Scaling::instances).findFirst(),
                "Another scaler leads. " + current.map(Scaling::reason).orElse(""),
                true,
                List.of());
    }

    private FunctionView view(Sample.FunctionSample function, Demand demand) {
        return new FunctionView(
                function,
                demand.rates().arriving(),
                demand.rates().completing(),
                demand.capacity().perSecond(),
                probe.deadLetters().getOrDefault(function.name(), 0));
    }

    private void show(
            boolean leading, OptionalInt wanted, String reason, boolean probeUp, List<FunctionView> functions) {
        snapshot = new Snapshot(
                probe.app().map(AppLedger::app).orElse(""),
                leading,
                wanted,
                reason,
                probeUp,
                functions,
                logbook.points(),
                logbook.decisions());
    }
}
