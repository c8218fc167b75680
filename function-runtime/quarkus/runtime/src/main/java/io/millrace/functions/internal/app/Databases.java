package io.millrace.functions.internal.app;

import io.millrace.functions.internal.ConfiguredFunction;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.host.internal.delivery.Database;
import io.quarkus.arc.Arc;
import jakarta.enterprise.inject.Default;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.literal.NamedLiteral;
import java.lang.annotation.Annotation;
import java.util.Optional;
import java.util.ServiceLoader;
import javax.sql.DataSource;

/** Finds the database in which a function's transactions are to take effect once. */
final class Databases {
    private Databases() {}

    static Optional<Database> of(ConfiguredFunction function) {
        if (function.description().parts().stream()
                .noneMatch(part -> part.trigger().attributes().containsKey(FunctionDescription.RECEIPTS))) {
            return Optional.empty();
        }
        Annotation qualifier =
                function.tuning().datasource().<Annotation>map(NamedLiteral::of).orElse(Default.Literal.INSTANCE);
        Instance<DataSource> source = Arc.container().select(DataSource.class, qualifier);
        if (!source.isResolvable()) {
            throw new IllegalArgumentException(
                    "%s is @ExactlyOnce and @Transactional, but there is no such data source. Add quarkus-jdbc-postgresql, or name another in millrace.functions.%<s.datasource."
                            .formatted(function.description().name()));
        }
        return Optional.of(ServiceLoader.load(Database.Provider.class)
                .findFirst()
                .orElseThrow()
                .over(source.get()));
    }
}
