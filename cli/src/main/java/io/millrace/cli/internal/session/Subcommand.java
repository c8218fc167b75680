package io.millrace.cli.internal.session;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** A command that has a session, and whose result is its exit code. */
public abstract class Subcommand implements Callable<Integer> {
    /** The top command, which holds the session. */
    public interface Root {
        Session session();
    }

    @Spec
    private @Nullable CommandSpec spec;

    protected abstract int run(Session session, Terminal terminal) throws Exception;

    @Override
    public final Integer call() throws Exception {
        Session session = ((Root) requireNonNull(spec).root().userObject()).session();
        if (!PackagedApp.isAPlace(app())) {
            return run(session, session.terminal());
        }
        try (Session ofTheApp = new PackagedApp(Path.of(app())).operatorsSession(session)) {
            return run(ofTheApp, session.terminal());
        }
    }

    /** The app's name or place, as the user gave it; or empty. */
    protected String app() {
        OptionSpec option = requireNonNull(spec).findOption("--app");
        return option == null ? "" : option.getValue();
    }
}
