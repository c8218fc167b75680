package io.millrace.cli.internal.session;

import java.nio.file.Path;
import java.util.Optional;

/** The folder that the command line's archive was unpacked to, or that a checkout has built in its place. */
public final class Installation {
    private Installation() {}

    public static Path home() {
        return Path.of(Optional.ofNullable(System.getProperty("installation"))
                .orElseThrow(() -> new IllegalStateException(
                        "This command needs the whole archive. Start it with the archive's bin/millrace.")));
    }

    public static String version() {
        return Installation.class.getPackage().getImplementationVersion();
    }
}
