package io.millrace.cli.internal.session;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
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
        return run(session, session.terminal());
    }
}
