package io.millrace.cli.internal.operate;

import io.millrace.access.internal.Settings;
import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Subcommand;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.common.internal.Words;
import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.records.StoreCopy;
import io.millrace.jdbc.internal.Tables;
import io.millrace.store.Entry;
import io.millrace.store.internal.Stores;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands about a store as a whole. */
@Command(
        name = "storage",
        description = "Move to another store, or prepare a database.",
        subcommands = {StorageCommand.Copy.class, StorageCommand.Ddl.class})
public final class StorageCommand {
    private StorageCommand() {}

    @Command(
            name = "copy",
            description =
                    "Copy all apps' checkpoints, state and dead letters from MILLRACE_STORAGE to MILLRACE_TARGET_STORAGE. Stop the apps first.")
    static final class Copy extends Subcommand {
        private static final String TARGET = "MILLRACE_TARGET_STORAGE";

        @Mixin
        Consent consent = new Consent();

        @Option(names = "--container", description = "The target's (default: the same name).")
        @Nullable
        String container;

        @Override
        protected int run(Session session, Terminal terminal) throws IOException, InterruptedException {
            Map<String, String> target = new HashMap<>(session.environment());
            target.put(
                    Settings.variable(Stores.SETTING),
                    Optional.ofNullable(target.get(TARGET))
                            .filter(value -> !value.isBlank())
                            .orElseThrow(() -> new IllegalStateException(
                                    TARGET + " is not set. Set it to what MILLRACE_STORAGE is to become.")));
            Optional.ofNullable(container)
                    .ifPresent(name -> target.put(Settings.variable(Stores.CONTAINER_SETTING), name));
            try (Session other = session.with(target)) {
                StoreCopy copy = new StoreCopy(session.store(), other.store());
                refuseUnlessStopped(copy);
                List<Entry> records = copy.records();
                if (records.isEmpty()) {
                    throw new IllegalStateException(
                            "No app has records in " + copy.from() + ". Check MILLRACE_STORAGE.");
                }
                terminal.out()
                        .printf(
                                "This copies %s from %s to %s.%n",
                                Words.count(records.size(), "record"), copy.from(), copy.to());
                if (consent.given(terminal)) {
                    copy.copy(records);
                    terminal.out()
                            .println(
                                    "All are copied. Start the apps and the scaler with the new store. The old one is unchanged.");
                }
            }
            return 0;
        }

        /** An instance that was killed has left its record behind. */
        private static void refuseUnlessStopped(StoreCopy copy) throws IOException, InterruptedException {
            List<Entry> before = copy.members();
            for (long second = 0; !before.isEmpty() && second < Member.DEAD_AFTER.toSeconds(); second++) {
                Thread.sleep(Duration.ofSeconds(1));
                if (!before.containsAll(copy.members())) {
                    throw new IllegalStateException("An instance is running. Stop the apps and the scaler first.");
                }
            }
        }
    }

    @Command(
            name = "ddl",
            description =
                    "Print the SQL that makes Millrace's tables in PostgreSQL, for an app that may not make them.")
    static final class Ddl extends Subcommand {
        @Override
        protected int run(Session session, Terminal terminal) {
            Stream.of(Tables.values()).map(Tables::ddl).forEach(terminal.out()::println);
            return 0;
        }
    }
}
