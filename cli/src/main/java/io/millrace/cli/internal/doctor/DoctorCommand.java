package io.millrace.cli.internal.doctor;

import io.millrace.access.internal.Settings;
import io.millrace.cli.internal.session.PackagedApp;
import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Subcommand;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.common.internal.Words;
import io.millrace.host.internal.records.AppDescription;
import io.millrace.host.internal.records.AppDescription.HubName;
import io.millrace.host.internal.records.AppDescription.Trigger;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.queue.internal.QueueSource;
import io.millrace.spi.Binding;
import io.millrace.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Checks an app against the hubs and the store that the environment leads to. */
@Command(
        name = "doctor",
        description =
                "Check connections, rights, consumer groups and checkpoints, and say where each function would begin.")
public final class DoctorCommand extends Subcommand {
    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "APP",
            description =
                    "The jar or the Azure Functions folder to be deployed (default: those that have run with this store).")
    @Nullable
    Path jar;

    @Override
    protected int run(Session caller, Terminal terminal) throws IOException, InterruptedException {
        Findings findings = new Findings(terminal);
        try (Session session = jar == null ? caller.with(caller.environment()) : new PackagedApp(jar).session(caller)) {
            if (jar != null) {
                checkSettings(new PackagedApp(jar), session, findings);
            }
            findings.heading("Storage");
            Optional<Instant> storeTime = findings.attempt(() -> checkStore(session.store(), findings));
            List<AppDescription> apps = jar != null
                    ? List.of(session.app())
                    : storeTime.isPresent() ? published(session.store()) : List.of();
            if (apps.isEmpty()) {
                checkConnectionAlone(session, findings);
            }
            for (AppDescription app : apps) {
                app.triggers()
                        .forEach(trigger -> new FunctionCheck(session, app.name(), trigger, findings).run(storeTime));
                app.outputs().forEach(output -> checkOutput(session, output, findings));
                app.others().stream()
                        .filter(binding -> binding.kind().equals(QueueSource.KIND))
                        .forEach(queue -> checkQueue(session, queue, findings));
            }
        }
        return findings.conclude();
    }

    private static void checkSettings(PackagedApp app, Session session, Findings findings)
            throws IOException, InterruptedException {
        findings.heading("Settings");
        Optional<List<String>> problems = app.check(session);
        if (problems.isEmpty()) {
            findings.warn("The app was built with an earlier Millrace, so only its start can check its settings.");
        } else if (problems.get().isEmpty()) {
            findings.fine("The app accepts its settings.");
        }
        problems.orElse(List.of()).forEach(findings::problem);
    }

    private static Instant checkStore(Store store, Findings findings) throws IOException {
        Instant now = new AppRecords(store, "doctor").storeTime();
        AppRecords.allFunctions(store);
        findings.fine("Records can be written and listed in " + store + ".");
        store.advice().forEach(findings::warn);
        return now;
    }

    private static List<AppDescription> published(Store store) throws IOException {
        return AppRecords.allFunctions(store).stream()
                .filter(function -> !function.retired() && function.readsALog())
                .map(function -> new AppDescription(
                        function.app(),
                        List.of(new Trigger(
                                function.name(),
                                new HubName(
                                        function.connection(), function.group().hub(), false),
                                function.group().name())),
                        List.of(),
                        List.of(),
                        Map.of()))
                .toList();
    }

    private static void checkConnectionAlone(Session session, Findings findings) {
        findings.heading("Connection");
        findings.attempt(() -> session.connection(""))
                .ifPresent(connection -> findings.warn("The setting for " + connection
                        + " is well formed, but no function is known to try it with. Name the app's jar."));
    }

    private static void checkOutput(Session session, HubName output, Findings findings) {
        Settings settings = session.settings();
        findings.heading("Output to " + output.hub());
        if (Settings.PLACEHOLDER.matcher(output.hub()).replaceAll("").contains("{")) {
            findings.warn("Each call names this hub, so it cannot be checked.");
            return;
        }
        findings.attempt(() -> {
                    String connection = settings.fill(output.connection());
                    String hub =
                            session.connection(connection).hub(settings.fill(output.hub()), output.entityPathWins());
                    session.client(connection).sizeLimit(hub).join();
                    return "The hub '%s' at %s may be sent to.".formatted(hub, session.connection(connection));
                })
                .ifPresent(findings::fine);
    }

    private static void checkQueue(Session session, Binding queue, Findings findings) {
        findings.attempt(() -> session.settings().fill(queue.attribute("value")))
                .filter(name -> !name.contains("{"))
                .ifPresent(name -> {
                    findings.heading("Queue " + name);
                    findings.attempt(() -> session.queue(AppDescription.connection(queue, session.settings()), name)
                                    .length())
                            .ifPresent(length -> findings.fine(
                                    "It may be read, and has " + Words.count(length, "message") + " waiting."));
                });
    }
}
