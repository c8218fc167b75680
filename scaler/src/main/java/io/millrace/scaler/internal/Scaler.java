package io.millrace.scaler.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Problem;
import io.millrace.console.internal.overview.Observer;
import io.millrace.console.internal.overview.Steering;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.Scaling;
import io.millrace.host.internal.records.Stored;
import io.millrace.host.internal.view.AppReader;
import io.millrace.host.internal.view.AppView;
import io.millrace.scaler.internal.policy.Bounds;
import io.millrace.scaler.internal.policy.Decision;
import io.millrace.scaler.internal.policy.Demand;
import io.millrace.scaler.internal.policy.Policy;
import io.millrace.scaler.internal.policy.Sample;
import io.millrace.scaler.internal.targets.Leadership;
import io.millrace.scaler.internal.targets.Target;
import io.millrace.scaler.internal.view.Snapshot;
import io.millrace.scaler.internal.view.Snapshot.Figures;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries the policy's decisions out, one round at a time. One thread runs it; any may look at its {@link #snapshot}. */
public final class Scaler {
    public static final Duration ROUND = Duration.ofSeconds(2);

    private final AppReader reader;
    private final Target target;
    private final Leadership leadership;
    private final Bounds bounds;
    private final Consumer<String> log;
    private final Observer observer = new Observer();
    private final Publication publication = new Publication();
    private volatile Snapshot snapshot = Snapshot.STARTING;

    /** Null while another scaler leads, so that a new leader starts from the count that it finds. */
    private @Nullable Policy policy;

    private @Nullable String leadersVersion;
    private @Nullable Duration leaderHeardAt;

    public Scaler(AppReader reader, Target target, Leadership leadership, Bounds bounds, Consumer<String> log) {
        this.reader = reader;
        this.target = target;
        this.leadership = leadership;
        this.bounds = bounds;
        this.log = log;
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    /** What the console shows. */
    public Observer observer() {
        return observer;
    }

    /** Runs rounds until the thread is interrupted. */
    public void run() throws InterruptedException {
        run(Duration.ZERO);
    }

    /** The same, after rounds that the caller has run up to this time. */
    public void run(Duration from) throws InterruptedException {
        long start = System.nanoTime() - from.toNanos();
        while (true) {
            Duration began = Duration.ofNanos(System.nanoTime() - start);
            round(began, Instant.now());
            Thread.sleep(Math.max(
                    1, began.plus(ROUND).minusNanos(System.nanoTime() - start).toMillis()));
        }
    }

    /** {@code now} is on a steady clock; {@code time} is only shown. */
    public void round(Duration now, Instant time) throws InterruptedException {
        try {
            if (leadership.leads(now)) {
                lead(now, time);
            } else {
                standBy(now);
                observer.cannotSee(Problem.of("Another scaler leads, and only that one reads the app."), time);
            }
        } catch (IOException failure) {
            String reason = "The count stays as it is. " + failure.getMessage();
            if (!reason.equals(snapshot.reason())) {
                log.accept(reason);
            }
            observer.cannotSee(Problem.of(reason), time);
            // We may have lost the lead meanwhile, and then our count is not the one to serve.
            show(false, OptionalInt.empty(), reason, false, List.of());
            policy = null;
        }
    }

    private void lead(Duration now, Instant time) throws IOException, InterruptedException {
        Target.State state = target.state();
        int instances = state.instances().isPresent() ? state.instances().getAsInt() : lastWanted(now);
        AppView app = AppView.UNKNOWN;
        Sample sample;
        try {
            reader.expectNoInstances(instances == 0);
            app = reader.read(now);
            sample = Samples.of(app, now, instances, state.version());
        } catch (IOException storeDown) {
            sample = Sample.failed(now, instances, Failures.message(storeDown));
        }
        Policy next = requireNonNullElse(policy, Policy.startingAt(now, instances, bounds))
                .remembering(app.live()
                        .scaling()
                        .map(stored -> stored.value().capacities())
                        .orElse(Map.of()))
                .next(sample);
        Decision decision = next.decision();
        // A reason has fresh figures each round, so it makes no decision new.
        boolean isNew = policy == null
                || policy.decision().instances() != decision.instances()
                || policy.decision().cause() != decision.cause();
        policy = next;
        // A slow probe may have outlasted the lease.
        if (decision.instances() != instances && !leadership.leads(now)) {
            return;
        }
        target.scaleTo(decision.instances());

        if (isNew) {
            log.accept(decision.instances()
                    + (decision.instances() == 1 ? " instance. " : " instances. ")
                    + decision.reason());
        }
        List<Figures> functions = figures(app, sample, next);
        boolean storeWasRead = sample.fault().isEmpty();
        boolean allSeen = storeWasRead
                && sample.functions().stream()
                        .allMatch(function -> function.blind().isEmpty());
        if (storeWasRead) {
            observer.saw(
                    app,
                    Optional.of(new Steering(
                            decision.instances(), decision.cause().name(), decision.reason(), target.trouble())),
                    now,
                    time);
        } else {
            observer.cannotSee(Problem.of(decision.reason()), time);
        }
        show(true, OptionalInt.of(decision.instances()), decision.reason(), allSeen, functions);
        try {
            publication.update(reader.app().filter(unused -> storeWasRead), app, next, state, isNew, now);
        } catch (IOException storeDown) {
            // The next probe meets the same fault, and reports it.
        }
    }

    /** What an outside autoscaler was last told, by us or by the scaler before us. */
    private int lastWanted(Duration now) throws IOException {
        if (policy != null) {
            return policy.decision().instances();
        }
        AppView fleet = reader.readFleet(now);
        return fleet.live()
                .scaling()
                .map(stored -> stored.value().instances())
                .orElse(fleet.hosts().size());
    }

    private void standBy(Duration now) throws IOException {
        policy = null;
        reader.expectNoInstances(false);
        Optional<AppRecords> app = reader.app();
        Optional<Stored<Scaling>> leaders = app.isPresent()
                ? app.get().scaling()
                : reader.readFleet(now).live().scaling();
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

    private static List<Figures> figures(AppView app, Sample sample, Policy policy) {
        return sample.functions().stream()
                .map(function -> {
                    Demand demand = requireNonNull(policy.demands().get(function.name()));
                    var view = app.functions().stream()
                            .filter(each -> each.name().equals(function.name()))
                            .findFirst()
                            .orElseThrow();
                    return new Figures(
                            function,
                            demand.rates().arriving(),
                            demand.rates().completing(),
                            demand.capacity().perSecond(),
                            view.deadLetters(),
                            view.expired());
                })
                .toList();
    }

    private void show(boolean leading, OptionalInt wanted, String reason, boolean probeUp, List<Figures> functions) {
        snapshot =
                new Snapshot(reader.app().map(AppRecords::app).orElse(""), leading, wanted, reason, probeUp, functions);
    }
}
