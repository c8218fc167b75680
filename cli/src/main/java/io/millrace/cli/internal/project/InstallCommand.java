package io.millrace.cli.internal.project;

import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Subcommand;
import io.millrace.cli.internal.session.Terminal;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Copies our artifacts to where Maven finds them, since they are on no public registry. */
@Command(
        name = "install",
        description =
                "Put Millrace's artifacts in this machine's local Maven repository, as 'new' does. Run it wherever a project is built.")
public final class InstallCommand extends Subcommand {
    @Mixin
    MavenRepository repository = new MavenRepository();

    @Override
    protected int run(Session session, Terminal terminal) throws IOException {
        repository.install(session, terminal);
        return 0;
    }
}
