package io.millrace.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.access.internal.StraySettings;
import io.millrace.amqp.internal.HubException;
import io.millrace.appsettings.internal.LocalSettings;
import io.millrace.cli.internal.doctor.DoctorCommand;
import io.millrace.cli.internal.events.SendCommand;
import io.millrace.cli.internal.events.TailCommand;
import io.millrace.cli.internal.operate.ConsoleCommand;
import io.millrace.cli.internal.operate.DeadLettersCommand;
import io.millrace.cli.internal.operate.PauseCommand;
import io.millrace.cli.internal.operate.RewindCommand;
import io.millrace.cli.internal.operate.SkipCommand;
import io.millrace.cli.internal.operate.StateCommand;
import io.millrace.cli.internal.operate.StatusCommand;
import io.millrace.cli.internal.operate.StorageCommand;
import io.millrace.cli.internal.project.InstallCommand;
import io.millrace.cli.internal.project.NewCommand;
import io.millrace.cli.internal.scale.DemoCommand;
import io.millrace.cli.internal.scale.RunCommand;
import io.millrace.cli.internal.scale.ScalerCommand;
import io.millrace.cli.internal.session.Installation;
import io.millrace.cli.internal.session.PackagedApp;
import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Subcommand;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.cli.internal.session.Times;
import io.millrace.common.internal.Failures;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code millrace} command. */
@Command(
        name = "millrace",
        description = "Runs and operates functions on Azure Event Hubs.",
        footer =
                "%nThe environment says where things are, as it does for an app: MILLRACE_CONNECTION, MILLRACE_STORAGE and MILLRACE_STORAGE_CONTAINER.%n%n'millrace mvn ARGUMENTS' runs Maven 3.9 on JDK 21 or later, whatever this machine's defaults are.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Millrace.Version.class,
        subcommands = {
            DemoCommand.class,
            NewCommand.class,
            InstallCommand.class,
            RunCommand.class,
            ScalerCommand.class,
            HubCommand.class,
            SendCommand.class,
            TailCommand.class,
            DoctorCommand.class,
            StatusCommand.class,
            ConsoleCommand.class,
            DeadLettersCommand.class,
            PauseCommand.Pause.class,
            PauseCommand.Resume.class,
            RewindCommand.class,
            SkipCommand.class,
            StateCommand.class,
            StorageCommand.class,
            CompletionCommand.class
        })
public final class Millrace implements Subcommand.Root {
    private static final List<String> SETTINGS = Stream.of(
                    "connection",
                    "connections.*",
                    "storage",
                    "storage-container",
                    "storage-providers",
                    "target-storage",
                    "transport",
                    "proxy",
                    "trust-store",
                    "trust-store-password",
                    "scale.min",
                    "scale.max",
                    "scale.catch-up-time",
                    "scale.idle-time")
            .map("millrace."::concat)
            .toList();

    private final Session session;

    private Millrace(Session session) {
        this.session = session;
    }

    public static void main(String[] arguments) {
        System.setProperty("java.util.logging.SimpleFormatter.format", "%5$s%6$s%n");
        // Not System.out, which would hide a closed pipe and leave 'tail | head' running.
        PrintWriter out =
                new PrintWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8), true);
        Terminal terminal = new Terminal(System.in, out, new PrintWriter(System.err, true, UTF_8), hasTerminal());
        try {
            System.exit(run(LocalSettings.addedTo(System.getenv(), Path.of("")), terminal, arguments));
        } catch (IOException | IllegalArgumentException badFile) {
            terminal.err().println(explain(badFile));
            System.exit(1);
        }
    }

    /** Gives the exit code: 0 for success, 1 for a failure, 2 for a command that makes no sense. */
    public static int run(Map<String, String> environment, Terminal terminal, String... arguments) {
        StraySettings.nearMisses(environment.keySet(), SETTINGS).forEach(terminal.err()::println);
        try (Session session = new Session(environment, terminal)) {
            return new CommandLine(new Millrace(session))
                    .setOut(terminal.out())
                    .setErr(terminal.err())
                    .setExpandAtFiles(false)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .registerConverter(Duration.class, Times::duration)
                    .registerConverter(Instant.class, Times::instant)
                    .setExecutionExceptionHandler((failure, command, parsed) -> {
                        terminal.err().println(explain(failure));
                        return command.getCommandSpec().exitCodeOnExecutionException();
                    })
                    .execute(arguments);
        }
    }

    @Override
    public Session session() {
        return session;
    }

    private static String explain(Exception wrapped) {
        Throwable failure =
                Failures.unwrap(wrapped instanceof UncheckedIOException io ? requireNonNull(io.getCause()) : wrapped);
        return switch (failure) {
            case PackagedApp.Unfit unfit -> String.valueOf(unfit.getMessage());
            case NoSuchFileException missing ->
                "There is no file " + Failures.oneLine(String.valueOf(missing.getFile())) + ". Check the path.";
            case FileSystemException refused -> "Cannot use " + Failures.describe(refused);
            default ->
                failure instanceof IOException
                                || failure instanceof HubException
                                || failure instanceof TimeoutException
                                || failure instanceof IllegalArgumentException
                                || failure instanceof IllegalStateException
                                || failure instanceof CommandLine.TypeConversionException
                        ? Failures.message(failure)
                        : Failures.trace(failure);
        };
    }

    @SuppressWarnings("SystemConsoleNull")
    private static boolean hasTerminal() {
        return System.console() != null;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"millrace " + Installation.version()};
        }
    }
}
